package extract

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// A docFile is a document of Word 97 to 2003, as Microsoft's [MS-DOC] describes it.
type docFile struct {
	file              *compound
	main, table, data record // its three streams
	text              []uint16
	pieces            []docPiece
	characterRuns     []docRun
	paragraphRuns     []docRun
	styles            []docStyle
	fonts             []symbolFont
	lists             wordLists
	notes             map[int]docNote // by the place in text that refers to each
}

// The tables that the file's header points to.
const (
	docStyleTable     = 1
	docFootnotes      = 2 // the places that refer to them; their text is the next table
	docComments       = 4
	docCharacterPages = 12
	docParagraphPages = 13
	docFontTable      = 15
	docPieceTable     = 33
	docCommenters     = 36
	docEndnotes       = 46
	docListTable      = 73
	docListUses       = 74
)

// The stories of a document, in the order in which its text holds them.
const (
	bodyStory = iota
	footnoteStory
	marginStory
	_
	commentStory
	endnoteStory
	textBoxStory
)

// A docPiece is a stretch of the text that lies in one place in the file.
type docPiece struct {
	start, end    int // in the text
	offset, width int // in the main stream, and the bytes of a character
	changes       record
}

type docNote struct {
	mark, label string
	start, end  int
}

func convertDOC(ctx context.Context, file *compound, out *writer) error {
	const word97, locked, usesTable1 = 0xc0, 0x100, 0x200
	main, err := file.read("WordDocument")
	switch {
	case err != nil:
		return err
	case main.u16(2) < word97:
		return Unreadable{"unsupported format, of Word 95 or older: save it as .docx"}
	case main.u16(10)&locked != 0:
		return errLocked
	}
	tableName := "0Table"
	if main.u16(10)&usesTable1 != 0 {
		tableName = "1Table"
	}
	table, tableErr := file.read(tableName)
	data, dataErr := file.read("Data")
	if err := cmp.Or(tableErr, dataErr); err != nil {
		return err
	}
	return (&docFile{file: file, main: main, table: table, data: data}).write(ctx, out)
}

func (d *docFile) write(ctx context.Context, out *writer) error {
	if err := d.readText(); err != nil {
		return err
	}
	d.characterRuns, d.paragraphRuns = d.readRuns(docCharacterPages), d.readRuns(docParagraphPages)
	d.readStyles()
	d.readFonts()
	d.readLists()
	d.notes = map[int]docNote{}
	d.readNotes(docFootnotes, footnoteStory, 2, "")
	d.readNotes(docEndnotes, endnoteStory, 2, "e")
	d.readNotes(docComments, commentStory, 30, "")

	var margins writer
	for _, story := range [...]int{bodyStory, textBoxStory, marginStory} {
		s := docStory{docFile: d, out: out}
		if story == marginStory {
			s.out = &margins
		}
		start, end := d.story(story)
		s.read(ctx, start, end)
		writeFlow(s.out, s.flow.finish())
	}
	writeMargins(out, margins.finish())
	return nil
}

func (d *docFile) part(index int) record {
	const first = 0x9a
	return d.table.slice(d.main.u32(first+8*index), d.main.u32(first+8*index+4))
}

func (d *docFile) story(story int) (start, end int) {
	const lengths = 0x4c
	for i := range story + 1 {
		start, end = end, end+d.main.u32(lengths+4*i)
	}
	return min(start, len(d.text)), min(end, len(d.text))
}

// readText joins the pieces of the text. Whatever else the file holds was deleted.
func (d *docFile) readText() error {
	const isChange, isNarrow, pieceSize = 1, 1 << 30, 8
	var changes []record
	table := d.part(docPieceTable)
	for ; table.u8(0) == isChange; table = table.from(3 + table.u16(1)) {
		changes = append(changes, table.slice(3, table.u16(1)))
	}
	table = table.slice(5, table.u32(1))
	count := (len(table) - 4) / (4 + pieceSize)
	for i := range count {
		entry := table.from(4*(count+1) + pieceSize*i)
		piece := docPiece{start: table.u32(4 * i), end: table.u32(4*i + 4), offset: entry.u32(2), width: 2}
		if piece.offset&isNarrow != 0 {
			piece.offset, piece.width = piece.offset&^isNarrow/2, 1
		}
		if change := entry.u16(6); change&1 == 0 {
			piece.changes = shortChange(change)
		} else if change>>1 < len(changes) {
			piece.changes = changes[change>>1]
		}
		size := (piece.end - piece.start) * piece.width
		stored := d.main.slice(piece.offset, size)
		if piece.start != len(d.text) || len(stored) != size || piece.end > len(d.main) {
			return damaged("its text is out of place")
		}
		for unit := range slices.Chunk(stored, piece.width) {
			if piece.width == 1 {
				d.text = append(d.text, uint16(charmap.Windows1252.DecodeByte(unit[0])))
			} else {
				d.text = append(d.text, uint16(unit[0])|uint16(unit[1])<<8)
			}
		}
		d.pieces = append(d.pieces, piece)
	}
	if len(d.text) == 0 {
		return damaged("its text is missing")
	}
	return nil
}

func (d *docFile) readNotes(table, story, entrySize int, prefix string) {
	places, texts := d.part(table), d.part(table+1)
	first, last := d.story(story)
	end := first
	count, authors := (len(places)-4)/(4+entrySize), d.commenters()
	for i := range count {
		start := min(max(first+texts.u32(4*i), end), last)
		end = min(first+texts.u32(4*i+4), last)
		note := docNote{start: start, end: end}
		if end = max(end, start); story == commentStory {
			const authorOffset = 20
			note.label = commentLabel(authors[places.u16(4*(count+1)+entrySize*i+authorOffset)])
		} else {
			note.mark = "[^" + prefix + strconv.Itoa(i+1) + "]"
			note.label = note.mark + ": "
		}
		d.notes[places.u32(4*i)] = note
	}
}

func (d *docFile) commenters() map[int]string {
	const longestName = 110 // in bytes
	names := map[int]string{}
	for rest := d.part(docCommenters); len(rest) > 0; {
		var name record
		name, rest = rest.counted()
		names[len(names)] = name.slice(0, longestName).text()
	}
	return names
}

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
	out    *writer // nil for a note, which is written with its paragraph
	flow   flow
	fields []docField // the open ones
	// instructions counts those that have not reached their result.
	instructions int
}

type docField struct {
	instruction         []byte
	form                *formField
	inResult, hasResult bool
}

func (s *docStory) read(ctx context.Context, start, end int) {
	for start < end && ctx.Err() == nil {
		paragraph, character, runEnd := s.propertiesAt(start)
		runEnd = min(runEnd, end)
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
			if plain = at + 1; isNote {
				s.note(ctx, note, character.shown())
			} else {
				s.special(s.text[at], paragraph, character)
			}
		}
		s.writeUnits(s.text[plain:runEnd], character)
		if start = runEnd; s.out != nil {
			s.flow.drain(s.out)
		}
	}
}

func (s *docStory) note(ctx context.Context, note docNote, style textStyle) {
	inner := docStory{docFile: s.docFile}
	inner.read(ctx, note.start, note.end)
	s.flow.write(style.plain(), note.mark)
	s.flow.note(style, note.label, &inner.flow)
}

func (s *docStory) writeUnits(units []uint16, character docCharacter) {
	if character.symbol != 0 {
		s.write(character.shown(), strings.Repeat(string(character.symbol), len(units)))
	} else {
		s.write(character.shown(), string(utf16.Decode(units)))
	}
}

func (s *docStory) write(style textStyle, text string) {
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

func (s *docStory) special(code uint16, paragraph docParagraph, character docCharacter) {
	switch code {
	case '\t', '\n', '\v', 0x0e:
		s.write(character.shown(), " ")
	case docUnbrokenHyphen:
		s.write(character.shown().plain(), "-")
	case docParagraphEnd, docCellEnd, docSectionEnd:
		s.endParagraph(code, paragraph, character)
	case docFieldStart:
		s.fields = append(s.fields, docField{})
		s.instructions++
	case docObject, docFieldResult, docFieldEnd:
		if len(s.fields) > 0 {
			s.continueField(code, character)
		}
	}
}

func (s *docStory) continueField(code uint16, character docCharacter) {
	field := &s.fields[len(s.fields)-1]
	switch {
	case field.inResult:
	case code == docObject:
		field.form = readFormField(s.data.from(character.dataOffset))
	default:
		field.inResult = true
		s.instructions--
		if code == docFieldResult && s.instructions == 0 { // of an object, it tells where that is kept
			s.flow.equation(character.shown(), objectEquation(s.file, "ObjectPool/_"+strconv.Itoa(character.dataOffset)))
		}
	}
	if code == docFieldEnd {
		if s.fields = s.fields[:len(s.fields)-1]; !field.hasResult {
			s.write(character.shown().plain(), fieldText(string(field.instruction), field.form))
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
		label = s.lists.next(strconv.Itoa(paragraph.list), paragraph.listLevel)
	}
	s.flow.endParagraph(paragraph.tables, paragraph.heading%bodyLevel, label)
	if code == docCellEnd || paragraph.endsCell {
		s.flow.endCell(paragraph.tables)
	}
}

func readFormField(stored record) *formField {
	const version, maxEntries = 0xffffffff, 25
	stored = stored.from(stored.u16(4))
	if stored.u32(0) != version {
		return nil
	}
	form := &formField{choice: stored.u16(4) >> 2 & 31}
	_, rest := stored.from(10).counted() // the name; each of these texts is followed by a zero
	form.defaultChoice, rest = rest.u16(2), rest.from(4)
	for range 5 { // a format, two hints and two macros
		_, rest = rest.counted()
		rest = rest.from(2)
	}
	count, rest := rest.u16(2), rest.from(6)
	for range min(count, maxEntries) {
		var entry record
		entry, rest = rest.counted()
		form.entries = append(form.entries, entry.slice(0, 510).text())
	}
	return form
}
