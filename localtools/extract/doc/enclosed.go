package doc

import (
	"context"
	"errors"
	"fmt"

	"docagent/internal/passage"
)

// A FileReader yields the text of a file, of whatever format, that lies inside a document.
type FileReader func(ctx context.Context, name string, data []byte, yield func(Line) bool) error

// NoHeadings is the depth of an enclosed document that stands in the middle of a
// section, whose text must not come under its headings.
const NoHeadings = -1

// Enclosed writes the lines that read yields, with their headings so much deeper.
// A document that cannot be read leaves its name and the reason, and does not spoil this one.
func (w *Writer) Enclosed(name string, depth int, read func(yield func(Line) bool) error) error {
	copied := lineCopy{out: w, depth: depth}
	err := read(copied.add)
	copied.flush()
	awaits, isAwaited := errors.AsType[AwaitsOCR](err)
	unreadable, isUnreadable := errors.AsType[Unreadable](err)
	switch {
	case isAwaited && awaits.Pages == 0:
		w.UnreadPicture()
	case isAwaited:
		for range awaits.Pages {
			w.UnreadScan()
		}
	case unreadable == ErrNoText, unreadable == ErrPicture, unreadable == ErrNoTextInPicture: // so nothing is missing
		w.Line(Text, "["+unreadable.Reason+"]")
	case isUnreadable:
		w.NotRead(name + ": " + unreadable.Reason)
	default:
		return err
	}
	return nil
}

// A lineCopy writes the lines of one document into another.
type lineCopy struct {
	out   *Writer
	depth int
	first Line   // the first piece of the line that is being collected
	text  []byte // of all its pieces
	page  int
}

func (c *lineCopy) add(piece Line) bool {
	if piece.Offset == 0 {
		c.flush()
		c.first = piece
	}
	c.text = append(c.text, piece.Text...)
	return !c.out.IsFull()
}

func (c *lineCopy) flush() {
	line, text := c.first, string(c.text)
	c.first, c.text = Line{}, c.text[:0]
	if line.Page > c.page { // these are not the pages of the outer document
		c.page = line.Page
		c.out.Line(Text, fmt.Sprintf("[page %d]", c.page))
	}
	if line.OCR {
		c.out.StartOCR()
		defer c.out.EndOCR()
	}
	switch isHeading := line.Kind == Heading && len(text) == len(line.Text); {
	case line.Number == 0:
	case line.Kind == Text && passage.IsPictureMark(text):
		c.out.pictureLine(text, line.Picture)
	case isHeading && c.depth == NoHeadings:
		c.out.Line(Text, line.Title)
	case isHeading:
		c.out.Heading(c.depth+line.Level, line.Title)
	case line.Kind == Heading, line.Kind == DocumentTitle: // which must not name the outer document
		c.out.Verbatim(text + "\n")
	default:
		c.out.VerbatimOf(line.Kind, text+"\n")
	}
}

// NotReadAside is [Writer.NotRead] for a part that stands inside a paragraph or a table.
func (w *Writer) NotReadAside(reason string) { w.Aside(func() { w.NotRead(reason) }) }
