package legacy

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"
	"unicode/utf16"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/compound"
)

// The characters that have a special meaning in the text.
const (
	docObject         = 0x01
	docCellEnd        = 0x07
	docSectionEnd     = 0x0c
	docParagraphEnd   = 0x0d
	docFieldStart     = 0x13
	docFieldResult    = 0x14
	docFieldEnd       = 0x15
	docUnbrokenHyphen = 0x1e
)

// A docStory reads one stretch of the text: the body, or a note, for example.
type docStory struct {
	*docFile
	out    *doc.Writer // nil for a note, which is written with its paragraph
	flow   flow
	fields []docField // the open ones
	// instructions counts those that have not reached their result.
	instructions int
}

type docField struct {
	instruction         []byte
	form                *FormField
	inResult, hasResult bool
	isObject            bool // whose result is a picture of it
}

func (s *docStory) read(ctx context.Context, start, end int) {
	for start < end && ctx.Err() == nil {
		paragraph, character, runEnd := s.propertiesAt(start)
		runEnd = min(runEnd, end)
		s.hasChanges = s.hasChanges || character.deleted || character.inserted
		plain := start
		for at := start; at < runEnd; at++ {
			note, isNote := docNote{}, false
			if s.out != nil && (s.text[at] < ' ' || at == start) { // a note's own mark starts a run
				note, isNote = s.notes[at]
			}
			if !isNote && s.text[at] >= ' ' {
				continue
			}
			s.writeUnits(s.text[plain:at], character)
			plain = at + 1
			if isNote {
				s.note(ctx, note, character.shown())
			} else {
				s.special(ctx, s.text[at], paragraph, character)
			}
		}
		s.writeUnits(s.text[plain:runEnd], character)
		start = runEnd
		if s.out != nil {
			s.flow.drain(s.out)
		}
	}
}

func (s *docStory) note(ctx context.Context, note docNote, style doc.Style) {
	inner := docStory{docFile: s.docFile}
	inner.read(ctx, note.start, note.end)
	s.flow.write(style.Plain(), note.mark)
	s.flow.note(style, note.label, &inner.flow)
}

func (s *docStory) writeUnits(units []uint16, character docCharacter) {
	if character.symbol != 0 {
		s.write(character.shown(), strings.Repeat(string(character.symbol), len(units)))
	} else {
		s.write(character.shown(), string(utf16.Decode(units)))
	}
}

func (s *docStory) write(style doc.Style, text string) {
	if len(s.fields) > 0 && text != "" {
		field := &s.fields[len(s.fields)-1]
		if !field.inResult {
			field.instruction = append(field.instruction, text...)
		}
		field.hasResult = field.hasResult || field.inResult && strings.TrimSpace(text) != ""
	}
	if s.instructions == 0 {
		s.flow.write(style, text)
	}
}

func (s *docStory) special(ctx context.Context, code uint16, paragraph docParagraph, character docCharacter) {
	switch code {
	case '\t', '\n', '\v', 0x0e:
		s.write(character.shown(), " ")
	case docUnbrokenHyphen:
		s.write(character.shown().Plain(), "-")
	case docParagraphEnd, docCellEnd, docSectionEnd:
		s.endParagraph(code, paragraph, character)
	case docFieldStart:
		s.fields = append(s.fields, docField{})
		s.instructions++
	case docObject, docFieldResult, docFieldEnd:
		if len(s.fields) > 0 {
			s.continueField(ctx, code, character)
		}
		if code == docObject && s.instructions == 0 && (len(s.fields) == 0 || !s.fields[len(s.fields)-1].isObject) { // a picture stands between its neighbours
			s.flow.write(character.shown(), " ")
			if picture, ok := docPicture(s.data.From(character.dataOffset)); ok {
				s.flow.picture(character.shown(), picture)
			}
		}
	}
}

func (s *docStory) continueField(ctx context.Context, code uint16, character docCharacter) {
	field := &s.fields[len(s.fields)-1]
	switch {
	case field.inResult:
	case code == docObject:
		field.form = readFormField(s.data.From(character.dataOffset))
	default:
		field.inResult = true
		s.instructions--
		if code == docFieldResult && s.instructions == 0 && bytes.HasPrefix(bytes.TrimSpace(field.instruction), []byte("EMBED")) {
			object, err := s.reader.objectIn(ctx, s.file, path.Join(s.folder, "ObjectPool", "_"+strconv.Itoa(character.dataOffset)))
			s.flow.object(character.shown(), object)
			s.err, field.isObject = cmp.Or(s.err, err), true
		}
	}
	if code == docFieldEnd {
		s.fields = s.fields[:len(s.fields)-1]
		if !field.hasResult {
			s.write(character.shown().Plain(), FieldText(string(field.instruction), field.form))
		}
	}
}

func (s *docStory) endParagraph(code uint16, paragraph docParagraph, mark docCharacter) {
	if paragraph.endsRow {
		s.flow.endRow(paragraph.tables, paragraph.row)
		return
	}
	label := ""
	if paragraph.list > 0 && !mark.deleted && code != docSectionEnd {
		label = s.lists.Next(strconv.Itoa(paragraph.list), paragraph.listLevel)
	}
	s.flow.endParagraph(paragraph.tables, paragraph.heading%doc.BodyLevel, label)
	if code == docCellEnd || paragraph.endsCell {
		s.flow.endCell(paragraph.tables)
	}
}

func readFormField(stored compound.Record) *FormField {
	const version, maxEntries = 0xffffffff, 25
	stored = stored.From(stored.U16(4))
	if stored.U32(0) != version {
		return nil
	}
	form := &FormField{Choice: stored.U16(4) >> 2 & 31}
	_, rest := stored.From(10).Counted() // the name; each of these texts is followed by a zero
	form.defaultChoice, rest = rest.U16(2), rest.From(4)
	for range 5 { // a format, two hints and two macros
		_, rest = rest.Counted()
		rest = rest.From(2)
	}
	count, rest := rest.U16(2), rest.From(6)
	for range min(count, maxEntries) {
		var entry compound.Record
		entry, rest = rest.Counted()
		form.Entries = append(form.Entries, entry.Slice(0, 510).Text())
	}
	return form
}
