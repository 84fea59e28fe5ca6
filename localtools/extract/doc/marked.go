package doc

import (
	"context"
	"strconv"
	"strings"

	"docagent/internal/mask"
)

// Marked is the result of a conversion, as it is cached: lines of text, and
// between them lines that hold one mark. A [Writer] keeps marks out of the text.
type Marked string

const (
	pageMark = "\f" // a new page starts
	// kindMark is followed by a letter for the Kind of the next line. A
	// heading's leading #s give its level.
	kindMark = "\x01"
	// anchorMark is followed by the anchor of the next heading.
	anchorMark               = kindMark + "#"
	ocrStartMark, ocrEndMark = kindMark + "<ocr", kindMark + "ocr>"
)

// markOf returns the line that gives the next one this kind.
func markOf(k Kind) string { return kindMark + string(rune('a'+k)) + "\n" }

// markedKind reads a line, without its end, that [markOf] made.
func markedKind(line string) (Kind, bool) {
	if len(line) != len(kindMark)+1 || !strings.HasPrefix(line, kindMark) {
		return Text, false
	}
	return Kind(line[len(kindMark)] - 'a'), true
}

// Lines yields the lines, with what the marks say of them.
func (text Marked) Lines(ctx context.Context, yield func(Line) bool) error {
	lines := Splitter{pending: string(text), atEnd: true}
	marks, page, picture := 0, 0, 0
	var kind, nextKind Kind
	var anchor string
	var isOCR bool
	return lines.Lines(ctx, func(line Line) bool {
		marked, isMark := markedKind(line.Text)
		switch {
		case line.Text == pageMark:
			marks++
			page++
			return true
		case strings.HasPrefix(line.Text, anchorMark):
			marks++
			anchor = line.Text[len(anchorMark):]
			return true
		case strings.HasPrefix(line.Text, pictureMark):
			marks++
			picture, _ = strconv.Atoi(line.Text[len(pictureMark):])
			return true
		case line.Text == ocrStartMark, line.Text == ocrEndMark:
			marks++
			isOCR = line.Text == ocrStartMark
			return true
		case isMark:
			marks++
			nextKind = marked
			return true
		case line.Offset == 0:
			kind, nextKind = nextKind, Text
			line.Picture, picture = picture, 0
		}
		line.Number, line.Page, line.Kind, line.OCR = line.Number-marks, page, kind, isOCR
		if kind == Heading && line.Offset == 0 {
			title := strings.TrimLeft(line.Text, "#")
			line.Level, line.Title = len(line.Text)-len(title), strings.TrimSpace(title)
			line.Anchor, anchor = anchor, ""
		}
		if kind == DocumentTitle && line.Offset == 0 {
			line.Title = line.Text
		}
		return yield(line)
	})
}

// Masked returns the text without its secrets.
func (text Marked) Masked(secrets *mask.Document) Marked {
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(string(text)) {
		if kind, ok := markedKind(strings.TrimSuffix(line, "\n")); ok {
			secrets.Expect(kind.TableRole())
		} else if !strings.HasPrefix(line, kindMark) && !strings.HasPrefix(line, pageMark) {
			line = secrets.Text(line)
		}
		out.WriteString(line)
	}
	return Marked(out.String())
}

// TableRole tells the masker of a table, which a row's text may not show.
func (k Kind) TableRole() mask.Role {
	switch k {
	case TableHeader:
		return mask.Header
	case TableRow:
		return mask.Row
	}
	return mask.NoRole
}

// OneLine joins the lines of a cell. The rows of a table inside it lose their
// bars, which would pass for those of the outer table.
func (text Marked) OneLine() string {
	line := strings.TrimSuffix(string(text.WithoutPictures()), "\n")
	if !strings.ContainsAny(line, "\n|") {
		return line
	}
	var joined strings.Builder
	kind, separator := Text, ""
	for line := range strings.SplitSeq(line, "\n") {
		if strings.HasPrefix(line, anchorMark) {
			continue
		}
		if marked, ok := markedKind(line); ok {
			kind = marked
			continue
		}
		next := " "
		switch kind {
		case Heading:
			line = strings.TrimLeft(line, "#")
		case TableHeader, TableRow:
			line, next = strings.NewReplacer(`\|`, "|", " |", ",", "|", ",").Replace(line), "; "
		}
		line = strings.TrimSpace(line)
		if line != "" {
			joined.WriteString(separator + strings.ReplaceAll(line, "|", `\|`))
			separator = next
		}
		kind = Text
	}
	return joined.String()
}
