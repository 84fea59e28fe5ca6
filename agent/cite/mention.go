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
	isSource := func(number int) bool {
		return number > 0 && slices.ContainsFunc(citations, func(c Citation) bool { return c.Verified && c.Number == number })
	}
	for _, m := range findMarkers(answer) {
		isByNumber := m.citesOnly(isSource)
		mention := Mention{Span: lang.Span{Start: m.start, End: m.end}}
		for i, c := range citations {
			if c.Verified && (isByNumber && m.cites(c.Number) || answer[m.start:m.end] == c.label()) {
				mention.Cited = append(mention.Cited, i)
			}
		}
		if mention.Cited != nil {
			mentions = append(mentions, mention)
		}
	}
	return mentions
}
