package cite

import (
	"slices"

	"docagent/internal/lang"
)

// A Mention is a pair of brackets by which a checked answer cites.
type Mention struct {
	lang.Span
	// Cited are indexes of the answer's citations.
	Cited []int
}

// MentionsIn returns the places where an answer points to its verified citations, in order.
func MentionsIn(answer string, citations []Citation) (mentions []Mention) {
	for _, m := range findMarkers(answer) {
		mention := Mention{Span: lang.Span{Start: m.start, End: m.end}}
		for i, c := range citations {
			hasNumber := func(r reference) bool { return r.path == "" && r.number == c.Number }
			if c.Verified && (c.Number > 0 && slices.ContainsFunc(m.references, hasNumber) || answer[m.start:m.end] == c.label()) {
				mention.Cited = append(mention.Cited, i)
			}
		}
		if mention.Cited != nil {
			mentions = append(mentions, mention)
		}
	}
	return mentions
}
