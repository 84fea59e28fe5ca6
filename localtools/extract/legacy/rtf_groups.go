package legacy

import (
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/chars"
	"docagent/localtools/extract/internal/compound"
)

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
	r.flow, r.paragraph, r.style, r.field, r.inNested = inner, rtfParagraph{}, doc.Style{}, nil, false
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
		r.flow.write(r.shown().Plain(), label)
		r.divertToNote(label + ": ")
	case "annotation":
		r.divertToNote(doc.CommentLabel(r.commenter))
	case "atnauthor":
		r.collect(func(name string) { r.commenter = name })
	case "shptxt", "dptxbxtext":
		r.divertToNote("")
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		r.divert(func(margin *flow) { writeFlow(&r.margins, margin.finish()) })
	case "listtext", "pntext":
		r.collect(func(label string) {
			label = strings.TrimSpace(label)
			if label == "o" || r.style.Font != doc.OrdinaryFont || label != "" && !strings.ContainsFunc(label, chars.IsAlphanumeric) {
				label = "-"
			}
			r.flow.write(doc.Style{Hidden: r.shown().Hidden}, label+" ")
		})
	case "field":
		field := &rtfField{}
		r.field, r.atEnd = field, func() {
			if !field.hasResult {
				r.flow.write(r.shown().Plain(), FieldText(field.instruction.String(), field.form))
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
	case "shpinst", "do", "shppict":
	case "result":
		r.inObject = true
	case "pict":
		r.openPicture()
	case "info", "colortbl", "sp", "shprslt", "nonesttables", "nonshppict", "xe", "tc", "listtable", "listoverridetable",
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
		field.form = &FormField{}
	case field.form != nil:
		r.collect(func(entry string) { field.form.Entries = append(field.form.Entries, entry) })
	}
}

// writeObject takes an embedded object in hexadecimal.
func (r *rtfReader) writeObject(digits string) {
	data, _ := hex.DecodeString(strings.Join(strings.Fields(digits), "")) // what comes before a fault may be enough
	stored := compound.Record(data).From(8)
	for range 3 { // the names of its program, its file and its part
		stored = stored.From(4 + stored.U32(0))
	}
	object, err := r.readObject(stored.From(4))
	r.flow.object(r.shown(), object)
	r.err = cmp.Or(r.err, err)
}
