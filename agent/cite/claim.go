package cite

import (
	"strings"

	"docagent/internal/lang"
	"docagent/internal/passage"
)

// A Claim is a figure, a date or a quotation in a text, and what the check made of it.
type Claim struct {
	// Span is its place in the checked text, which for an answer is [Answer.Text].
	lang.Span
	Verdict Verdict
	// Ground is where a Checked claim stands in what was shown.
	Ground Ground
	// Reason says what the sources have instead of an Unsupported claim, if they have something like it.
	Reason string
	// reasonByPath is Reason for a reader, who does not know the numbers of passages.
	reasonByPath string
}

// A Verdict says what a claim rests on.
type Verdict string

// The verdicts.
const (
	// Checked stands in what was shown.
	Checked Verdict = "checked"
	// Derived follows from other figures of the text, or is a constant of its arithmetic.
	Derived Verdict = "derived"
	// Asked is repeated from the user's own words.
	Asked Verdict = "asked"
	// Declared is the model's own count or estimate, and marked as such.
	Declared Verdict = "declared"
	// Unsupported is none of these.
	Unsupported Verdict = "unsupported"
)

// UnsupportedMark follows an Unsupported claim in an answer's text.
const UnsupportedMark = " [unsupported]"

// A Ground is the words of a passage that support a claim.
type Ground struct {
	// Number is the passage's, or 0.
	Number int
	// Passage has its Text as it was shown. It has no Path if it is a note, such as a listing.
	Passage passage.Passage
	// Span is in Passage.Text. It is empty if the words stand in the passage's titles, path or header.
	lang.Span
}

// Lines returns the first and the last line of the words, or of the passage if the span is empty.
func (g Ground) Lines() (first, last int) {
	if g.Start == g.End {
		return g.Passage.StartLine, g.Passage.EndLine
	}
	first = g.Passage.StartLine + strings.Count(g.Passage.Text[:g.Start], "\n")
	return first, first + strings.Count(g.Passage.Text[g.Start:g.End], "\n")
}

// A claim is a Claim while it is being checked.
type claim struct {
	Claim
	// find looks for a date or a quotation. It is nil for a figure.
	find func(*shownText) (lang.Span, bool)
	// place is where it was found, and doubt where a figure was found if that seems to be the wrong cell.
	place place
	doubt *doubt

	figure
	wording wording
	// exact is the figure's value before the answer rounded it, and impliedScale is what its source makes of a bare one.
	exact, impliedScale float64
	// inEquation is set for an operand of arithmetic that is written out, and isConstant for the 365 among them.
	inEquation, isConstant bool
	// steps are the results of the arithmetic that ends with this figure.
	steps []result
	// guessedFrom is how many operands a calculation was last sought among, or -1.
	guessedFrom int
	// miscalculated is set if the answer's own arithmetic gives another result.
	miscalculated bool
	// quotedIn is the quotation with which the figure stands or falls.
	quotedIn *claim
}

func newClaim(span lang.Span, find func(*shownText) (lang.Span, bool)) *claim {
	return &claim{Claim: Claim{Span: span, Verdict: Unsupported}, find: find}
}

func newFigureClaim(f figure) *claim {
	c := newClaim(lang.Span{Start: f.start, End: f.end}, nil)
	c.figure, c.guessedFrom = f, -1
	if f.readings != nil {
		c.exact = f.written()
	}
	return c
}

func (c *claim) isSupported() bool { return c.Verdict != Unsupported }

// isCommon reports whether so many texts hold the claim that finding it proves little.
func (c *claim) isCommon() bool { return c.find == nil && c.figure.isCommon() }

func (c *claim) accept(verdict Verdict) { c.Verdict, c.Reason = verdict, "" }

// restOn makes a place the claim's ground.
func (c *claim) restOn(p place) {
	c.accept(Checked)
	c.place, c.Ground = p, p.text.ground(p.Span)
	if p.figure != nil {
		c.exact, c.impliedScale = p.exact, p.impliedScale
	}
}
