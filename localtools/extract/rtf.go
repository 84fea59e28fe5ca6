package extract

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
)

// An rtfReader follows the control words of a Rich Text file.
type rtfReader struct {
	rtfGroup
	outer []rtfGroup
	out   *writer

	codePage, defaultFont int
	fonts                 map[int]*rtfFont
	headingStyles         map[int]int // the level of each
	notes                 int
	commenter             string // of the next comment
	margins               writer // the headers and footers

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
	style    textStyle
	deleted  bool
	font     int
	standIns int // how many follow each Unicode character

	paragraph rtfParagraph
	inNested  bool // a row that is defined here is of a table within a table
	notHTML   bool

	// Text goes to the first of these that is set.
	skipped   bool
	collected *strings.Builder
	math      *element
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
	form        *formField
	hasResult   bool
}

func convertRTF(ctx context.Context, source *io.SectionReader, out *writer) error {
	var data strings.Builder
	data.Grow(int(source.Size()))
	if _, err := io.Copy(&data, source); err != nil {
		return err
	}
	return writeRTF(ctx, data.String(), out)
}

func writeRTF(ctx context.Context, data string, out *writer) error {
	body := &flow{}
	r := rtfReader{out: out, codePage: 1252, fonts: map[int]*rtfFont{}, headingStyles: map[int]int{}}
	r.flow, r.standIns = body, 1
	in := rtfInput(strings.TrimLeft(data, "\ufeff \r\n"))
	for in != "" && !out.isFull() {
		r.visit(in.next())
		if len(r.outer) > maxDepth {
			return damaged("its groups are nested too deeply")
		}
		if len(body.blocks) > 0 {
			if body.drain(out); ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	r.flush()
	if r.html != nil {
		return writeHTML(strings.NewReader(r.html.String()), out, false)
	}
	writeFlow(out, body.finish())
	if len(r.outer) > 0 && out.size() > 0 {
		out.lineOf(Text, "[the file is cut short]")
	}
	writeMargins(out, r.margins.finish())
	return nil
}

func (r *rtfReader) visit(token rtfToken) {
	if token.word == "" {
		if !r.skipped {
			skipped := min(r.toSkip, len(token.text))
			r.pending, r.toSkip = append(r.pending, token.text[skipped:]...), r.toSkip-skipped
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
	if font := r.fonts[r.font]; font != nil && !r.inFontTable {
		page = cmp.Or(font.codePage, page)
	}
	if r.style.font != ordinaryFont {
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

func (r *rtfReader) shown() textStyle {
	style := r.style
	style.hidden = style.hidden || r.deleted
	return style
}

// collect gathers the text of the current group, for use at its end.
func (r *rtfReader) collect(use func(text string)) {
	text := new(strings.Builder)
	r.collected, r.atEnd = text, func() { use(text.String()) }
}

func (r *rtfReader) collectStyle() {
	r.inStyleSheet, r.paragraph = false, rtfParagraph{}
	r.collect(func(name string) {
		name = strings.ToLower(strings.Trim(name, "; "))
		if level, ok := strings.CutPrefix(name, "heading "); ok {
			r.headingStyles[r.paragraph.style], _ = strconv.Atoi(level)
		} else if name == "title" {
			r.headingStyles[r.paragraph.style] = 1
		}
	})
}

// divert sends the text of the current group to a flow of its own.
func (r *rtfReader) divert(use func(inner *flow)) {
	inner, row := &flow{}, r.row
	r.flow, r.paragraph, r.style, r.field, r.inNested = inner, rtfParagraph{}, textStyle{}, nil, false
	r.atEnd = func() {
		r.row = row
		use(inner)
	}
}

func (r *rtfReader) divertToNote(label string) {
	outer, style := r.flow, r.shown()
	r.divert(func(note *flow) { outer.note(style, label, note) })
}

// openDestination reports whether word says what the current group holds.
func (r *rtfReader) openDestination(word string) bool {
	switch word {
	case "fonttbl":
		r.inFontTable = true
	case "stylesheet":
		r.inStyleSheet, r.collected = true, new(strings.Builder)
	case "footnote":
		r.notes++
		label := "[^" + strconv.Itoa(r.notes) + "]"
		r.flow.write(r.shown().plain(), label)
		r.divertToNote(label + ": ")
	case "annotation":
		r.divertToNote(commentLabel(r.commenter))
	case "atnauthor":
		r.collect(func(name string) { r.commenter = name })
	case "shptxt", "dptxbxtext":
		r.divertToNote("")
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		r.divert(func(margin *flow) { writeFlow(&r.margins, margin.finish()) })
	case "listtext", "pntext":
		r.collect(func(label string) {
			if label = strings.TrimSpace(label); label == "o" || r.style.font != ordinaryFont || label != "" && !strings.ContainsFunc(label, isAlphanumeric) {
				label = "-"
			}
			r.flow.write(textStyle{hidden: r.shown().hidden}, label+" ")
		})
	case "field":
		field := &rtfField{}
		r.field, r.atEnd = field, func() {
			if !field.hasResult {
				r.flow.write(r.shown().plain(), fieldText(field.instruction.String(), field.form))
			}
		}
	case "fldinst", "formfield", "ffl":
		r.openFieldPart(word)
	case "objdata":
		r.collect(r.writeObject)
	case "nesttableprops":
		r.inNested = true
	case "htmltag":
		r.notHTML, r.skipped, r.font = false, r.html == nil, r.defaultFont
	case "shpinst", "do":
	case "info", "colortbl", "pict", "sp", "shprslt", "nonesttables", "nonshppict", "xe", "tc", "listtable", "listoverridetable",
		"revtbl", "filetbl", "pn", "pntxta", "pntxtb", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "NeXTGraphic":
		r.skipped = true
	default:
		return false
	}
	return true
}

func (r *rtfReader) openFieldPart(word string) {
	field := r.field
	switch {
	case field == nil:
		r.skipped = true
	case word == "fldinst":
		r.collected = &field.instruction
	case word == "formfield":
		field.form = &formField{}
	case field.form != nil:
		r.collect(func(entry string) { field.form.entries = append(field.form.entries, entry) })
	}
}

func (r *rtfReader) setCharacter(token rtfToken) {
	const leastShift = 4 // in half points; less only lines text up with its neighbours
	on := token.number != 0
	switch token.word {
	case "u":
		r.writeUnicode(rune(uint16(token.number)))
	case "uc":
		r.standIns = max(token.number, 0)
	case "plain":
		r.style, r.deleted = textStyle{}, false
		r.setFont(r.defaultFont)
	case "f":
		r.setFont(token.number)
	case "strike", "striked":
		r.style.struck = on
	case "v":
		r.style.hidden = on
	case "deleted", "mvfrom":
		r.deleted = on
	case "super", "sub", "nosupersub", "up", "dn":
		r.style.script = baseline
		switch isShifted := token.number >= leastShift || token.number == 1; {
		case token.word == "super" && on, token.word == "up" && isShifted:
			r.style.script = superscript
		case token.word == "sub" && on, token.word == "dn" && isShifted:
			r.style.script = subscript
		}
	case "htmlrtf":
		r.notHTML = on
	default:
		if character := rtfCharacter(token.word); character != "" {
			r.write(character)
		}
	}
}

func (r *rtfReader) writeUnicode(unit rune) {
	r.toSkip = r.standIns
	switch first := r.surrogate; {
	case !utf16.IsSurrogate(unit):
		r.write(string(unit))
	case first == 0:
		r.surrogate = unit
		return
	default:
		r.write(string(utf16.DecodeRune(first, unit)))
	}
	r.surrogate = 0
}

func (r *rtfReader) setFont(number int) {
	r.font, r.style.font = number, ordinaryFont
	if r.inFontTable {
		r.fonts[number] = &rtfFont{}
	} else if font := r.fonts[number]; font != nil {
		const longestName = 64
		name := font.name.String()
		name, _, _ = strings.Cut(name[:min(len(name), longestName)], ";")
		r.style.font = symbolFontNamed(name)
	}
}

func (r *rtfReader) endParagraph() {
	if r.collected != nil || r.html != nil || r.math != nil {
		r.write("\n")
		return
	}
	level := cmp.Or(r.paragraph.level, r.headingStyles[r.paragraph.style])
	if level >= bodyLevel {
		level = 0
	}
	r.flow.endParagraph(r.paragraph.tables, level, "")
}

func (r *rtfReader) setParagraph(token rtfToken) {
	row := &r.row
	if r.inNested {
		row = &r.nestedRow
	}
	switch token.word {
	case "par", "sect":
		r.endParagraph()
	case "page", "column":
		r.write(" ")
	case "pard":
		r.paragraph = rtfParagraph{}
	case "s":
		r.paragraph.style = token.number
	case "outlinelevel":
		r.paragraph.level = token.number + 1
	case "intbl":
		r.paragraph.tables = max(r.paragraph.tables, 1)
	case "itap":
		r.paragraph.tables = token.number
	case "cell", "nestcell":
		outer := r.paragraph.tables
		if r.paragraph.tables = 1; token.word == "nestcell" {
			r.paragraph.tables = max(outer, 2)
		}
		r.endParagraph()
		r.flow.endCell(r.paragraph.tables)
		r.paragraph.tables = outer
	case "row":
		r.flow.endRow(1, r.row)
	case "nestrow":
		r.flow.endRow(max(len(r.flow.tables), 2), r.nestedRow)
	case "trowd":
		*row, r.shape = rowLayout{}, cellShape{}
	case "trleft":
		row.left = token.number
	case "trhdr":
		row.isHeader = true
	case "clmrg":
		r.shape.joinsLeft = true
	case "clvmrg":
		r.shape.joinsUp = true
	case "cellx":
		r.shape.right = token.number
		row.shapes, r.shape = append(row.shapes, r.shape), cellShape{}
	}
}

func (r *rtfReader) setDocument(token rtfToken) {
	switch token.word {
	case "ansicpg":
		r.codePage = token.number
	case "mac":
		r.codePage = 10000
	case "pc":
		r.codePage = 437
	case "pca":
		r.codePage = 850
	case "deff":
		r.defaultFont, r.font = token.number, token.number
	case "fcharset":
		// Simple programs call every font Western, whatever the document's code page.
		if font := r.fonts[r.font]; font != nil && r.inFontTable && (token.number != 0 || r.codePage == 10000) {
			font.codePage = charsetCodePage(token.number)
		}
	case "fromhtml":
		r.html = new(strings.Builder)
	case "ffres", "ffdefres":
		if r.field == nil || r.field.form == nil {
			return
		}
		if token.word == "ffres" {
			r.field.form.choice = token.number
		} else {
			r.field.form.defaultChoice = token.number
		}
	}
}
