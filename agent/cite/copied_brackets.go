package cite

import (
	"strings"

	"docagent/internal/lang"
)

// withCopiedBracketsAsCode sets as code the brackets that a reply has copied from a document, such as
// a footnote's mark or a list of values, if they would be taken for citations and so get other numbers.
// The sentence must go on to a citation of its own.
func (s *Shown) withCopiedBracketsAsCode(reply string) string {
	markers := findMarkers(reply)
	if len(markers) < 2 {
		return reply
	}
	bounds := sentencesOf(proseOf(reply, markers))
	var edits []edit
	for i, m := range markers[:len(markers)-1] {
		written, next := reply[m.start:m.end], markers[i+1]
		if !m.isTidy(reply) || next.start == m.end || bounds.index(m.start) != bounds.index(next.start) {
			continue
		}
		lead := strings.TrimRight(reply[:m.start], " ")
		wordStart := strings.LastIndexAny(lead, " \n") + 1
		followsSameWord := wordStart < len(lead) && s.holds(reply[wordStart:m.end])
		isCitedList := len(m.references) > 1 && reply[m.end:next.start] == " " && s.holds(written)
		if _, isCitation := s.resolve(m, written); isCitation && (followsSameWord || isCitedList) {
			edits = append(edits, edit{lang.Span{Start: m.start, End: m.end}, asCode(written)})
		}
	}
	return applyEdits(reply, edits, nil)
}

func asCode(brackets string) string { return "`" + brackets + "`" }
