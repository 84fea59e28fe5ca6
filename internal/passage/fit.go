package passage

import (
	"strings"
	"unicode/utf8"
)

// leastUsefulBytes is the least text that is worth showing of any passage but the first.
const leastUsefulBytes = 300

// Fit returns the leading passages that fit in room, as size measures their
// rendered text. The last of them may be one that shorten has cut down to a
// number of bytes.
func Fit(passages []Passage, room int, size func(string) int, shorten func(p Passage, bytes int) Passage) []Passage {
	const longNumber = 100
	var fitted []Passage
	for _, whole := range passages {
		shown, bytes := whole, len(whole.Text)
		cost := size(shown.Render(longNumber))
		for cost > room {
			bytes = min(bytes*19/20, bytes*room/cost)
			if bytes <= 0 || bytes < leastUsefulBytes && len(fitted) > 0 {
				return fitted
			}
			shown = shorten(whole, bytes)
			cost = size(shown.Render(longNumber))
		}
		if fitted, room = append(fitted, shown), room-cost; bytes < len(whole.Text) {
			break
		}
	}
	return fitted
}

// Head returns the start of p, in at most so many bytes. It ends with a whole
// line, unless that would leave much of the room unused.
func (p Passage) Head(bytes int) Passage {
	if bytes >= len(p.Text) {
		return p
	}
	if end := strings.LastIndexByte(p.Text[:bytes+1], '\n'); end > 0 && bytes-end < leastUsefulBytes {
		bytes = end
	}
	for bytes > 0 && !utf8.RuneStart(p.Text[bytes]) {
		bytes--
	}
	p.Text = p.Text[:bytes]
	p.EndLine = p.StartLine + strings.Count(p.Text, "\n")
	return p
}

// After returns the line, and the offset in it, at which p goes on after head.
func (p Passage) After(head Passage) (line, offset int) {
	if strings.HasPrefix(p.Text[len(head.Text):], "\n") {
		return head.EndLine + 1, 0
	}
	lineStart := strings.LastIndexByte(head.Text, '\n') + 1
	if lineStart == 0 {
		return head.EndLine, p.Offset + len(head.Text)
	}
	return head.EndLine, len(head.Text) - lineStart
}
