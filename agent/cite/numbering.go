package cite

import (
	"slices"
	"strconv"
	"strings"

	"docagent/internal/lang"
)

// A Numbering gives each source of an answer the number that its reader sees. The
// model cites by the order in which it was shown passages, or by path.
type Numbering map[string]int // by the label that the answer gave the source

// NumberFromOne numbers an answer's citations in the order of their first use.
func NumberFromOne(answer string, citations []Citation) Numbering {
	written := map[string]bool{}
	for _, m := range findMarkers(answer) {
		written[answer[m.start:m.end]] = true
	}
	numbering := Numbering{}
	for i, c := range citations {
		label := c.label()
		if !c.Verified || c.Number == 0 && (c.Field != "" || !written[label]) { // the values of a JSON answer stay as they are
			continue
		}
		if numbering[label] == 0 {
			numbering[label] = len(numbering) + 1
		}
		citations[i].Number = numbering[label]
	}
	for i, c := range citations {
		if !c.Verified && c.Number <= len(numbering) { // or it would pass for a real source
			citations[i].Number = 0
		}
	}
	return numbering
}

// Apply rewrites the citations in text, and moves some places in it along.
func (n Numbering) Apply(text string, places ...*int) string {
	for _, m := range slices.Backward(findMarkers(text)) {
		label := n.labelFor(m, text[m.start:m.end])
		text = text[:m.start] + label + text[m.end:]
		shift(places, lang.Span{Start: m.start, End: m.end}, len(label))
	}
	return text
}

// shift moves the places that follow a span which has been given another length.
func shift(places []*int, replaced lang.Span, length int) {
	for _, place := range places {
		if *place >= replaced.End {
			*place += length - (replaced.End - replaced.Start)
		}
	}
}

// labelFor returns what the reader sees in the place of some brackets.
func (n Numbering) labelFor(m marker, written string) string {
	if number := n[written]; number > 0 {
		return numberLabel(number)
	}
	switch {
	case m.citesOnly(func(number int) bool { return n[numberLabel(number)] > 0 }):
		var numbers []string
		for _, r := range m.references {
			numbers = append(numbers, strconv.Itoa(n[numberLabel(r.number)]))
		}
		return "[" + strings.Join(numbers, ", ") + "]"
	case m.citesOnly(func(number int) bool { return 0 < number && number <= len(n) }):
		return asCode(written) // it cites no source, but has a number that one now has
	default:
		return written
	}
}

// citesOnly reports whether the brackets hold nothing but the numbers of sources, unlike [0, 1] or [1:30].
func (m marker) citesOnly(isSource func(number int) bool) bool {
	return !slices.ContainsFunc(m.references, func(r reference) bool { return r.path != "" || r.from > 0 || !isSource(r.number) })
}

func numberLabel(number int) string { return "[" + strconv.Itoa(number) + "]" }
