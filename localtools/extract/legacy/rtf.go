package legacy

import (
	"cmp"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/html"
	"docagent/localtools/extract/internal/xmltree"
)

// An rtfReader follows the control words of a Rich Text file.
type rtfReader struct {
	rtfGroup
	outer []rtfGroup
	out   *doc.Writer

	readObject func(data []byte) (Object, error)
	err        error // of an object
	hasChanges bool  // that are tracked

	codePage, defaultFont int
	fontsHaveCodePage     bool // some font names the document's own
	isUTF8                bool // against the standard, as from a script that fills in a template
	fonts                 map[int]*rtfFont
	headingStyles         map[int]int // the level of each
	notes                 int
	commenter             string     // of the next comment
	margins               doc.Writer // the headers and footers

	pending   []byte // text that is not decoded yet, as a character may take several tokens
	surrogate rune   // the first half of a character
	toSkip    int    // the stand-ins for a Unicode character that are still to come
	previous  string // the latest word; after a star, one that is unknown opens a group to leave out

	row, nestedRow rowLayout
	shape          cellShape // of the next cell to be defined

	// html is set if the file wraps a message that was written in HTML.
	html *strings.Builder
}

// An rtfGroup is the state that braces save and restore.
type rtfGroup struct {
	style    doc.Style
	deleted  bool
	font     int
	standIns int // how many follow each Unicode character

	paragraph rtfParagraph
	inNested  bool // a row that is defined here is of a table within a table
	notHTML   bool
	inObject  bool

	// Text goes to the first of these that is set.
	skipped   bool
	picture   *rtfPicture
	collected *strings.Builder
	math      *xmltree.Element
	flow      *flow

	field                     *rtfField
	inFontTable, inStyleSheet bool
	atEnd                     func() // not inherited
}

type rtfParagraph struct{ style, level, tables int }

type rtfFont struct {
	name     strings.Builder
	codePage int
}

type rtfField struct {
	instruction strings.Builder
	form        *FormField
	hasResult   bool
}

// RTF writes a Rich Text file.
func (reader Reader) RTF(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	var data strings.Builder
	data.Grow(int(source.Size()))
	if _, err := io.Copy(&data, source); err != nil {
		return err
	}
	return reader.WriteRTF(ctx, data.String(), out)
}

// WriteRTF writes Rich Text that is a part of another document.
func (reader Reader) WriteRTF(ctx context.Context, data string, out *doc.Writer) error {
	body := &flow{}
	r := rtfReader{out: out, codePage: 1252, fonts: map[int]*rtfFont{}, headingStyles: map[int]int{}}
	r.flow, r.standIns, r.isUTF8 = body, 1, utf8.ValidString(data)
	r.readObject = func(data []byte) (Object, error) {
		if name, file := unwrapFile(data); name != "" {
			return reader.embeddedFile(ctx, name, file)
		}
		return reader.Object(ctx, data)
	}
	in := rtfInput(strings.TrimLeft(data, "\ufeff \r\n"))
	for in != "" && !out.IsFull() {
		r.visit(in.next())
		if len(r.outer) > xmltree.MaxDepth {
			return doc.Damaged("its groups are nested too deeply")
		}
		if len(body.blocks) > 0 {
			body.drain(out)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	r.flush()
	if r.html != nil {
		return html.Write(strings.NewReader(r.html.String()), out)
	}
	writeFlow(out, body.finish())
	if len(r.outer) > 0 && out.Size() > 0 {
		out.NotRead("the rest of the file, which is cut short")
	}
	if r.hasChanges {
		out.Line(doc.Text, doc.TrackedChanges)
	}
	out.Margins(r.margins.Finish())
	return r.err
}

func (r *rtfReader) visit(token rtfToken) {
	if r.picture != nil && !r.skipped && token.word != "{" && token.word != "}" {
		r.picture.add(token)
		return
	}
	if token.word == "" {
		if !r.skipped {
			r.addText(token.text)
		}
		return
	}
	r.flush()
	previous := r.previous
	r.previous = token.word
	starred := previous == "*"
	switch {
	case token.word == "{":
		r.outer = append(r.outer, r.rtfGroup)
		r.atEnd, r.toSkip = nil, 0
		r.skipped = r.skipped || r.picture != nil // the properties of its shape
		if r.inStyleSheet {
			r.collectStyle()
		}
	case token.word == "}":
		r.closeGroup()
	case r.skipped:
	case r.toSkip > 0 && rtfCharacter(token.word) != "":
		r.toSkip--
	case (starred || previous == "{") && r.openMath(token.word), r.openDestination(token.word):
	case starred:
		r.skipped = true
	default:
		r.toSkip = 0
		r.setCharacter(token)
		r.setParagraph(token)
		r.setDocument(token)
	}
}

func (r *rtfReader) addText(text string) {
	standIns := min(r.toSkip, len(text))
	text, r.toSkip = text[standIns:], r.toSkip-standIns
	if r.isUTF8 && utf8.RuneCountInString(text) < len(text) {
		r.flush()
		r.write(text)
	} else {
		r.pending = append(r.pending, text...)
	}
}

func (r *rtfReader) closeGroup() {
	if len(r.outer) == 0 {
		return
	}
	if r.atEnd != nil {
		r.atEnd()
	}
	// The last paragraph needs no \par, and its properties end with the file's group.
	if len(r.outer) == 1 {
		r.endParagraph()
	}
	r.rtfGroup, r.outer, r.toSkip = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1], 0
}

func (r *rtfReader) flush() {
	if len(r.pending) == 0 {
		return
	}
	page := r.codePage
	// Simple programs call every font Western, whatever the document's code page.
	if font := r.fonts[r.font]; font != nil && !r.inFontTable && (r.fontsHaveCodePage || font.codePage != charsetCodePage(0)) {
		page = cmp.Or(font.codePage, page)
	}
	if r.style.Font != doc.OrdinaryFont {
		page = charsetCodePage(2)
	}
	r.write(decodeCodePage(r.pending, page))
	r.pending = r.pending[:0]
}

func (r *rtfReader) write(text string) {
	switch {
	case r.inFontTable:
		if font := r.fonts[r.font]; font != nil {
			font.name.WriteString(text)
		}
	case r.collected != nil:
		r.collected.WriteString(text)
	case r.html != nil:
		if !r.notHTML {
			r.html.WriteString(text)
		}
	case r.math != nil:
		r.writeMath(text)
	default:
		r.flow.write(r.shown(), text)
		if r.field != nil && strings.TrimSpace(text) != "" {
			r.field.hasResult = true
		}
	}
}

func (r *rtfReader) shown() doc.Style {
	style := r.style
	style.Hidden = style.Hidden || r.deleted
	return style
}
