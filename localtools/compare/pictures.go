package compare

import (
	"slices"
	"strings"

	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// isPicture reports whether a line stands for a picture. In a file that is read as it was typed, none does.
func isPicture(line *doc.Line, f format.Format) bool {
	isAsTyped := f == format.Unknown || f.IsTyped() && f != format.HTML
	return !isAsTyped && line.Kind == doc.Text && passage.IsPictureMark(line.Text)
}

// pictureText returns what is compared of the line that stands for a picture.
// Formats differ in what they mark, so only two files of one format tell that a picture is new.
func (r *lineReader) pictureText(mark string) string {
	switch r.format {
	case format.PDF: // whose caption is printed text, and not a description
		return passage.PictureCaption(mark)
	case r.other:
		return mark
	}
	return ""
}

// notePictures records whether the text has pictures. If it has nothing else, no comparison of it says much.
func (t *text) notePictures() {
	t.hasPictures = slices.ContainsFunc(t.Lines, func(line doc.Line) bool { return isPicture(&line, t.Format) })
	isText := func(line doc.Line) bool {
		return line.Kind != doc.Furniture && strings.TrimSpace(line.Text) != "" && !isPicture(&line, t.Format)
	}
	if t.hasPictures && !slices.ContainsFunc(t.Lines, isText) {
		t.unread = append(t.unread, Unread{Path: t.Path, Reason: "it has only pictures, which are not compared"})
	}
}
