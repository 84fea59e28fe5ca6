package cite

import (
	"slices"
	"strings"

	"docagent/internal/lang"
)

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

// Marks returns the answer's claims, each tied to the citation that holds it.
func (a Answer) Marks() (marks []Mark) {
	for _, claim := range a.Claims {
		mark := Mark{Start: claim.Start, End: claim.End, Verdict: claim.Verdict, Reason: claim.reasonByPath}
		if claim.Verdict == Checked {
			mark.Citation = claim.Ground.citedIn(a.Citations) + 1
		}
		if mark.Citation > 0 {
			mark.From, mark.To = claim.Ground.placeIn(a.Citations[mark.Citation-1])
		}
		marks = append(marks, mark)
	}
	return marks
}

// citedIn returns the index of the citation that holds the ground, or -1.
func (g Ground) citedIn(citations []Citation) int {
	p := g.Passage
	first, last := g.Lines()
	holds := func(c Citation) bool {
		switch {
		case !c.Verified || c.Source != p.Source || c.Path != p.Path || c.SQL != p.SQL || c.Picture != p.Picture:
			return false
		case p.Verbatim: // several texts may share a name and their lines
			return strings.Contains(c.Text, p.Text[g.Start:g.End])
		default:
			return c.StartLine <= last && first <= c.EndLine
		}
	}
	if i := slices.IndexFunc(citations, func(c Citation) bool { return c.Number == g.Number && holds(c) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(citations, holds)
}

// placeIn finds the ground's words in a citation's text. That may have fewer lines
// than the model was shown, and Markdown that it was spared.
func (g Ground) placeIn(c Citation) (from, to int) {
	words := g.Passage.Text[g.Start:g.End]
	if words == "" {
		return 0, 0
	}
	first, _ := g.Lines()
	rest := c.Text
	for range first - c.StartLine {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	// The same digits may stand elsewhere in the line, or in the address of a link.
	best := -1
	for strings.Contains(rest, words) {
		_, rest, _ = strings.Cut(rest, words)
		found := lang.Span{Start: len(c.Text) - len(rest) - len(words), End: len(c.Text) - len(rest)}
		if shared := sharedAround(g.Passage.Text, g.Span, c.Text, found); shared > best {
			best, from, to = shared, found.Start, found.End
		}
	}
	return from, to
}

// sharedAround counts the bytes that are the same just before and just after a part of one text and a part of another.
func sharedAround(a string, inA lang.Span, b string, inB lang.Span) int {
	const reach = 200
	before, after := 0, 0
	for before < min(inA.Start, inB.Start, reach) && a[inA.Start-before-1] == b[inB.Start-before-1] {
		before++
	}
	for after < min(len(a)-inA.End, len(b)-inB.End, reach) && a[inA.End+after] == b[inB.End+after] {
		after++
	}
	return before + after
}
