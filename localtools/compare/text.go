package compare

import (
	"path"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/format"
	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// A text is a document as paragraphs of words.
type text struct {
	Document
	other *text
	// shown is what a reader sees: no markup and no running headers. A line feed
	// ends each line, and cellBreak stands between cells.
	shown string
	// lineStarts has the place in shown of each of the Lines.
	lineStarts []int32
	// firstNote is the place among the Lines at which the footnotes begin.
	firstNote   int
	blocks      []block
	isTracked   bool
	hasPictures bool
	unread      []Unread

	// These have an entry for each word. Equal words have equal keys.
	words    []extent
	keys     []uint64
	flags    []flag
	partners []int32
	// columns has the cell of each word in a row. It ends with the last row.
	columns []uint16
}

// none is the partner of a word that has none.
const none = -1

// An extent is a part of [text.shown].
type extent struct{ start, end int32 }

type flag uint16

const (
	startsBlock flag = 1 << iota
	inRow
	inMarker
	hasHyphen
	// looseHyphen says that the end of a line may have added or taken a hyphen.
	looseHyphen
	// unrelated words are in a block that the other text has nothing like.
	unrelated
	moved
	// excused words have no partner, and are only layout.
	excused
	// running words are excused as a header or footer, and are not shown.
	running
)

// A block is a paragraph, a heading, an item of a list, a row or a line of code.
type block struct {
	span
	bytes  extent
	kind   doc.Kind
	isNote bool
	// markerBytes is the length of its bullet or number, and body the first word after that.
	markerBytes, body int
	// heading is the title of its section.
	heading string
	// columns are the names over a row's cells.
	columns []string
}

func (b *block) isRow() bool { return b.kind == doc.TableRow || b.kind == doc.TableHeader }

func newText(document, other Document) *text {
	t := &text{Document: document, lineStarts: make([]int32, len(document.Lines))}
	sameFormat := document.Format == other.Format
	t.Lines, t.firstNote = document.withNotesLast()
	t.findBlocks(lineReader{format: t.Format, other: other.Format, isCode: t.isCode(), keepLinks: sameFormat, keepIndent: t.nestsByIndent() && other.nestsByIndent()})
	t.findWords(sameFormat)
	t.nameColumns()
	t.notePictures()
	return t
}

// isCode reports whether a document's lines are not wrapped, and each of its characters counts.
func (d Document) isCode() bool {
	hasExtension := strings.ContainsFunc(path.Ext(format.WithoutGzip(d.Path)), unicode.IsLetter)
	return d.Format == format.JSON || d.Format == format.JSONLines || d.Format == format.Patch || d.Format == format.Unknown && hasExtension
}

// nestsByIndent reports whether a line that is indented otherwise means something else.
func (d Document) nestsByIndent() bool {
	const extensions lang.Words = ".py .yaml .yml"
	return d.isCode() && extensions.Has(strings.ToLower(path.Ext(format.WithoutGzip(d.Path))))
}

// isWrapped reports whether a paragraph may have several lines.
func (d Document) isWrapped() bool {
	switch d.Format {
	case format.DOCX, format.DOC, format.Compound, format.HTML, format.ODT, format.RTF, format.PPTX, format.ODP, format.XLSX, format.ODS, format.EPUB:
		return false
	}
	return true
}

// findBlocks fills shown, and cuts it into blocks.
func (t *text) findBlocks(reader lineReader) {
	var shown strings.Builder
	size := 0
	for i := range t.Lines {
		size += len(t.Lines[i].Text) + 1
	}
	shown.Grow(size)
	isWrapped, heading := t.isWrapped(), ""
	var open paragraph
	for i := range t.Lines {
		line := &t.Lines[i]
		t.lineStarts[i] = int32(shown.Len())
		t.noteMarks(line)
		seen, kind := reader.read(line)
		if seen == "" {
			if line.Kind != doc.Furniture {
				open.last = ""
			}
			continue
		}
		next := block{kind: kind, bytes: extent{start: int32(shown.Len())}}
		if !next.isRow() && kind != doc.Code {
			next.markerBytes = markerLength(seen, kind == doc.Heading)
		}
		switch {
		case i >= t.firstNote:
			heading, next.isNote = "", true
			if label := noteLabelLength(seen); label > 0 {
				next.markerBytes, open.last = label, ""
			}
		case kind == doc.Heading:
			heading = line.Title
		case t.isPlainTitle(i, next.markerBytes):
			next.kind, heading = doc.Heading, seen
		}
		isApart := !isWrapped || kind != doc.Text || open.last == "" || t.blocks[len(t.blocks)-1].kind != doc.Text
		if isApart || open.endsBefore(seen) || next.markerBytes > 0 && open.leadsToItem(seen[:next.markerBytes], t.Format) {
			next.heading = heading
			t.blocks, open = append(t.blocks, next), paragraph{marker: seen[:next.markerBytes]}
		}
		shown.WriteString(seen)
		shown.WriteByte('\n')
		t.blocks[len(t.blocks)-1].bytes.end = int32(shown.Len())
		open.last, open.width, open.size = seen, len(open.last), open.size+len(seen)
	}
	t.shown = shown.String()
}

// isPlainTitle finds the headings of a text that has no markup: short lines by themselves, underlined, numbered or in capitals.
func (t *text) isPlainTitle(i, markerBytes int) bool {
	const longestTitle = 72
	trimmed := func(i int) string {
		if i < 0 || i == len(t.Lines) {
			return ""
		}
		return strings.TrimSpace(t.Lines[i].Text)
	}
	if t.Format != format.Text && t.Format != format.Unknown || t.Lines[i].Kind != doc.Text || trimmed(i-1) != "" {
		return false
	}
	line, below := trimmed(i), trimmed(i+1)
	if len(line) > longestTitle || below != "" && !isRule(below) || t.isCode() {
		return false
	}
	inCapitals := strings.ContainsFunc(line, unicode.IsUpper) && !strings.ContainsFunc(line, unicode.IsLower)
	return below != "" || inCapitals || strings.ContainsFunc(line[:min(markerBytes, len(line))], unicode.IsDigit)
}

// noteMarks records what the reader has said of the document.
func (t *text) noteMarks(line *doc.Line) {
	if !strings.HasPrefix(line.Text, "[") {
		return
	}
	t.isTracked = t.isTracked || line.Text == doc.TrackedChanges
	reason, isUnread := passage.UnreadPart(line.Text)
	if line.Kind == doc.UnreadScan || line.Kind == doc.UnreadPicture {
		reason, isUnread = "a picture that OCR has not read", true
	}
	if isUnread {
		t.unread = append(t.unread, Unread{t.Path, line.Number, reason})
	}
}

// A paragraph is the wrapped lines so far of a block.
type paragraph struct {
	marker, last string
	// width is the length of the line before the last, and size that of all.
	width, size int
}

// endsBefore guesses where a paragraph ends without a blank line, as in a PDF:
// at a line that ends a sentence and does not reach the margin.
func (p paragraph) endsBefore(next string) bool {
	const widestLine, longParagraph = 250, 3000
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(p.last, `"”’)`))
	first, _ := utf8.DecodeRuneInString(next)
	if !lang.IsStop(last) && last != ':' || unicode.IsLower(first) {
		return p.size > 2*longParagraph
	}
	width := p.width
	if width == 0 {
		width = len(next)
	}
	return len(p.last) < width*9/10 || len(p.last) > min(width*5/4, widestLine) || p.size > longParagraph
}

// leadsToItem tells a marker after the last line from words that wrapping has brought to the start of a line.
func (p paragraph) leadsToItem(next string, f format.Format) bool {
	last, _ := utf8.DecodeLastRuneInString(p.last)
	switch {
	case lang.IsStop(last) || last == ':' || last == ';' || strings.HasSuffix(p.last, "; and") || strings.HasSuffix(p.last, "; or"):
		return true
	case isBullet(next):
		return strings.ContainsAny(next, lang.DrawnBullets) || next == p.marker || f == format.Markdown && len(next) == 1
	}
	return p.marker != "" && numberOf(next).follows(numberOf(p.marker)) || len(p.last) < p.width/2
}

func (t *text) word(i int) string { return t.shown[t.words[i].start:t.words[i].end] }

// blockOf returns the place among the blocks of the one that has word i.
func (t *text) blockOf(i int) int {
	return sort.Search(len(t.blocks), func(b int) bool { return t.blocks[b].end > i })
}

// lineAt returns the line that a byte of shown is from.
func (t *text) lineAt(offset int32) *doc.Line {
	return &t.Lines[sort.Search(len(t.lineStarts), func(i int) bool { return t.lineStarts[i] > offset })-1]
}

// isBoundary reports whether a block ends before word i.
func (t *text) isBoundary(i int) bool { return i == len(t.words) || t.flags[i]&startsBlock != 0 }

func (t *text) set(words span, f flag) {
	for i := words.start; i < words.end; i++ {
		t.flags[i] |= f
	}
}
