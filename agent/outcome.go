package agent

import (
	"encoding/json"
	"strings"
	"time"

	"docagent/agent/cite"
)

// An Outcome is how a run ended.
type Outcome struct {
	Answer    string          `json:"answer"`
	Stop      Stop            `json:"stop"`
	Citations []cite.Citation `json:"citations"`
	// Unsupported lists the answer's figures and quotations that no cited line holds.
	Unsupported []string `json:"unsupported,omitempty"`
	// Marks say what the check made of each figure, date and quotation of the answer.
	Marks []cite.Mark `json:"marks,omitempty"`
	// Unread names what a read of the whole text had to leave out.
	Unread []string `json:"unread,omitempty"`
	// UnseenPictures counts those of a whole read, or beside a missing answer, that nobody looked at.
	UnseenPictures int `json:"unseen_pictures,omitempty"`
	// Findings are the verdicts on the claims of a checked text, or of a verified answer.
	Findings []Finding `json:"findings,omitempty"`
	// NotFound says that the documents lack the answer.
	NotFound   bool      `json:"not_found,omitempty"`
	Iterations int       `json:"iterations"`
	ToolCalls  []ToolUse `json:"tool_calls"`
	Usage      Usage     `json:"usage"`
	// AnsweredBy is the model that gave the last reply.
	AnsweredBy string `json:"model,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	Error      string `json:"error,omitempty"`
	// Err is the error that Error words. A log does not keep it.
	Err error `json:"-"`
	// Exchange is what a follow-up should remember, if there is an answer.
	Exchange *Exchange `json:"exchange,omitempty"`
}

// A ToolUse is a call that the model asked for.
type ToolUse struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Usable reports whether the answer is whole, even if the run fell short.
func (o Outcome) Usable() bool {
	switch o.Stop {
	case Answered, MaxIterations, UnverifiedCitation, UnsupportedClaim:
		return o.Answer != ""
	default:
		return o.Answer != "" && o.Stop == Truncated && o.Exchange != nil && o.Unread != nil
	}
}

// Found reports whether the documents gave an answer.
func (o Outcome) Found() bool { return o.Usable() && !o.NotFound }

// AllCitations points to those of the answer and of its findings.
func (o Outcome) AllCitations() (all []*cite.Citation) {
	for i := range o.Citations {
		all = append(all, &o.Citations[i])
	}
	for _, finding := range o.Findings {
		for i := range finding.Citations {
			all = append(all, &finding.Citations[i])
		}
	}
	return all
}

// Lacks reports whether the answer says that it, or one of the values of a structured one, is not in the documents.
func (o Outcome) Lacks(structured bool) bool {
	decoder := json.NewDecoder(strings.NewReader(o.Answer))
	for token, err := decoder.Token(); structured && err == nil; token, err = decoder.Token() {
		if token == nil {
			return true
		}
	}
	return o.NotFound
}

// End notes that the run, which began at start, has ended with err.
func (o *Outcome) End(err error, start time.Time) {
	o.Stop, o.DurationMS = StopOf(err), time.Since(start).Milliseconds()
	if err != nil {
		o.Error, o.Err = err.Error(), err
	}
	if !o.Usable() {
		o.Exchange = nil
	}
}
