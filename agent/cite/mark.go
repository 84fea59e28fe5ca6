package cite

// A Mark is a [Claim] in the form that an outcome and its log keep.
type Mark struct {
	// Start and End are its place in the answer, in bytes.
	Start   int     `json:"start"`
	End     int     `json:"end"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Citation is the place, from 1, of the answer's citation that holds a Checked claim, or 0 if none does.
	Citation int `json:"citation,omitempty"`
	// From and To are the place of the supporting words in that citation's Text.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
}
