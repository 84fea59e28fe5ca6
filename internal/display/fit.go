package display

import (
	"strings"
	"unicode/utf8"
)

// leastUsefulBytes is the least text that is worth showing of any passage but the first.
const leastUsefulBytes = 300

// Fit returns the leading excerpts that fit in room, as size measures their
// rendered text. The last of them may be one that shorten has cut down to a
// number of bytes.
func Fit(excerpts []Excerpt, room int, size func(string) int, shorten func(e Excerpt, bytes int) Excerpt) []Excerpt {
	const longNumber = 100
	var fitted []Excerpt
	for _, whole := range excerpts {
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
		fitted, room = append(fitted, shown), room-cost
		if bytes < len(whole.Text) {
			break
		}
	}
	return fitted
}

// Head returns the start of e, in at most so many bytes. It ends with a whole
// line, unless that would leave much of the room unused.
func (e Excerpt) Head(bytes int) Excerpt {
	if bytes >= len(e.Text) {
		return e
	}
	if end := strings.LastIndexByte(e.Text[:bytes+1], '\n'); end > 0 && bytes-end < leastUsefulBytes {
		bytes = end
	}
	for bytes > 0 && !utf8.RuneStart(e.Text[bytes]) {
		bytes--
	}
	e.Text = e.Text[:bytes]
	if !e.Picture { // its lines are those of the page
		e.EndLine = e.StartLine + strings.Count(e.Text, "\n")
	}
	return e
}

// After returns the line, and the offset in it, at which e goes on after head.
func (e Excerpt) After(head Excerpt) (line, offset int) {
	if strings.HasPrefix(e.Text[len(head.Text):], "\n") {
		return head.EndLine + 1, 0
	}
	lineStart := strings.LastIndexByte(head.Text, '\n') + 1
	if lineStart == 0 {
		return head.EndLine, e.Offset + len(head.Text)
	}
	return head.EndLine, len(head.Text) - lineStart
}
