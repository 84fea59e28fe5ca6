package extract

import (
	"context"
	"strings"
)

// markedText is the result of a conversion, as it is cached: lines of text, and
// between them lines that hold one mark. A [writer] keeps marks out of the text.
type markedText string

const (
	pageMark    = "\f"   // a new page starts
	headingMark = "\x01" // the next line is a heading, whose leading #s give its level
)

func (text markedText) each(ctx context.Context, yield func(Line) bool) error {
	lines := splitter{pending: string(text), atEnd: true}
	marks, page, isHeading := 0, 0, false
	return lines.each(ctx, func(line Line) bool {
		switch line.Text {
		case pageMark:
			marks++
			page++
		case headingMark:
			marks++
			isHeading = true
		default:
			line.Number -= marks
			line.Page = page
			if isHeading {
				line.Heading = len(line.Text) - len(strings.TrimLeft(line.Text, "#"))
				isHeading = false
			}
			return yield(line)
		}
		return true
	})
}
