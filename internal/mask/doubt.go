package mask

import (
	"slices"
	"strings"

	"docagent/internal/passage"
)

// findDespiteDoubt finds secrets as if a line had no marks of OCR's doubt. OCR doubts
// most passwords, and the mark's brackets would make one look like code.
func (d *Document) findDespiteDoubt(line string) []Span {
	pieces := strings.Split(line, passage.DoubtMark)
	var marks []int // where each stood, in the line without them
	length := 0
	for _, piece := range pieces[:len(pieces)-1] {
		length += len(piece)
		marks = append(marks, length)
	}
	// A secret's own mark is masked with it.
	withMarks := func(at int) int {
		before, _ := slices.BinarySearch(marks, at+1)
		return at + before*len(passage.DoubtMark)
	}
	spans := d.appendKnown(nil, line) // which may hold the same characters
	for _, span := range d.find(strings.Join(pieces, "")) {
		spans = append(spans, Span{withMarks(span.Start), withMarks(span.End)})
	}
	return spans
}
