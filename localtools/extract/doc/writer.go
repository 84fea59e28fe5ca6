package doc

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/lang"
	"docagent/localtools/extract/internal/chars"
)

// A Writer lays out converted text the same way for every format: a paragraph
// a line, headings after #s, and a table row a line with bars between its cells.
type Writer struct {
	Label  string // goes before the next text: a bullet, or a note's number
	Level  int    // of the heading that the current line is
	Anchor string // of that heading
	Kind   Kind   // of the current line, unless it is a heading

	// Style applies to all that is written until it is changed.
	Style Style

	// Album, if set, is given each picture that is shown.
	Album *Album

	done        bytes.Buffer
	line        []byte
	spaceDue    bool  // a space is written only once more text follows it
	figureEnded bool  // a digit that follows is the start of another figure
	lineStyle   Style // of the end of line
	scriptStart int   // where in line a superscript or subscript began

	tables        []*table // the open ones, innermost last
	ignoredTables int      // open, but nested too deeply to be laid out
	rowEnd        int      // where in done the latest table ended
	captioned     bool     // whether a caption was found above it

	asides []byte // whole lines that follow line, or the table that it is in
	held   int    // bytes in open tables, and in the writers around this one
}

// Space keeps the next text apart from the line so far.
func (w *Writer) Space() { w.spaceDue = true }

// EndFigure keeps the digits on the two sides of this place from reading as one
// number. It is for what may stand inside a word, such as a small picture.
func (w *Writer) EndFigure() {
	w.figureEnded = len(w.line) > 0 && lang.IsDigit(w.line[len(w.line)-1])
}

// Pending returns the line so far. The next write may change it.
func (w *Writer) Pending() []byte { return w.line }

// Write adds to the line. Each run of white space becomes one space.
func (w *Writer) Write(text string) {
	if w.Style.Hidden || w.IsFull() {
		return
	}
	if w.figureEnded && text != "" {
		w.spaceDue, w.figureEnded = w.spaceDue || lang.IsDigit(text[0]), false
	}
	restyled := w.Style.Struck != w.lineStyle.Struck || w.Style.Script != w.lineStyle.Script
	for _, r := range FromSymbolFont(w.Style.Font, text) {
		switch {
		case r > ' ' && r < 0x7f:
		case unicode.IsSpace(r):
			w.spaceDue = true
			continue
		case chars.IsInvisible(r):
			continue
		}
		if restyled {
			w.closeStyle(w.Style, r)
		}
		if w.spaceDue || w.Label != "" {
			w.writeDue()
		}
		if restyled {
			w.openStyle()
			restyled = false
		}
		w.line = utf8.AppendRune(w.line, r)
	}
}

func (w *Writer) writeDue() {
	if len(w.line) > 0 && w.spaceDue {
		w.line = append(w.line, ' ')
	}
	w.line = append(w.line, chars.Visible(w.Label)...)
	w.spaceDue, w.Label = false, ""
}

// EndLine ends a paragraph. Those of a table's cell are joined again when its row is written.
func (w *Writer) EndLine() {
	w.closeStyle(Style{}, ' ')
	if len(w.line) > 0 {
		if w.Level > 0 {
			const deepest = "######"
			if w.Anchor != "" {
				w.done.WriteString(anchorMark + w.Anchor + "\n")
			}
			w.done.WriteString(markOf(Heading) + deepest[:min(w.Level, len(deepest))] + " ")
		} else {
			w.mark(w.Kind)
		}
		w.done.Write(w.line)
		w.done.WriteByte('\n')
	}
	if len(w.tables) == 0 {
		w.done.Write(w.asides)
		w.asides = w.asides[:0]
	}
	w.line, w.spaceDue, w.Level, w.Kind, w.Anchor = w.line[:0], false, 0, Text, ""
}

// mark gives the next line its kind.
func (w *Writer) mark(kind Kind) {
	if kind != Text {
		w.done.WriteString(markOf(kind))
	}
}

// Heading writes a whole heading.
func (w *Writer) Heading(level int, text string) {
	w.EndLine()
	w.Level = level
	w.Write(text)
	w.EndLine()
}

// Line writes a whole line of the given kind.
func (w *Writer) Line(kind Kind, text string) {
	w.EndLine()
	w.Kind = kind
	w.Write(text)
	w.EndLine()
}

// Verbatim writes text line for line, with its indentation.
func (w *Writer) Verbatim(text string) { w.VerbatimOf(Text, text) }

// VerbatimOf is verbatim for lines of another kind, such as Code.
func (w *Writer) VerbatimOf(kind Kind, text string) {
	w.EndLine()
	for line := range strings.Lines(text) {
		w.mark(kind)
		w.verbatimLine(line)
	}
}

func (w *Writer) verbatimLine(line string) {
	w.done.WriteString(strings.TrimRight(chars.Visible(line), " \t"))
	w.done.WriteByte('\n')
}

// NewPage starts a page or a slide.
func (w *Writer) NewPage() {
	w.EndBlocks()
	w.done.WriteString(pageMark + "\n")
}

// EndBlocks ends the line, and the tables that were left open.
func (w *Writer) EndBlocks() {
	for len(w.tables) > 0 {
		w.EndTable()
	}
	w.EndLine()
}

// Aside runs body, and moves what it writes to after the current line, so that
// a footnote or text box does not cut a sentence in two.
func (w *Writer) Aside(body func()) {
	w.PasteAside(w.Capture(body))
}

// PasteAside adds captured lines after the current one.
func (w *Writer) PasteAside(text Marked) { w.asides = append(w.asides, text...) }

// Capture runs body, and returns what it writes instead of adding that.
func (w *Writer) Capture(body func()) Marked {
	outer := *w
	*w = Writer{Album: outer.Album, held: outer.Size()}
	body()
	text := w.Finish()
	if w.IsFull() {
		outer.held += MaxTextBytes // text was lost, even if the caller drops the rest
	}
	*w = outer
	return text
}

// Paste adds captured lines.
func (w *Writer) Paste(text Marked) {
	w.EndLine()
	w.done.WriteString(string(text))
}

// Size is how many bytes have been written.
func (w *Writer) Size() int { return w.held + w.done.Len() + len(w.line) + len(w.asides) }

// IsFull reports whether the text has passed [MaxTextBytes]. Whatever follows is dropped, and the document is refused.
func (w *Writer) IsFull() bool { return w.Size() > MaxTextBytes }

// Finish returns all that was written.
func (w *Writer) Finish() Marked {
	w.EndBlocks()
	return Marked(w.done.String())
}

// Reset drops the finished lines, and keeps their memory for the next.
func (w *Writer) Reset() { w.done.Reset() }

// CommentLabel returns what stands before the text of an author's comment.
func CommentLabel(author string) string {
	author = strings.Join(strings.Fields(author), " ")
	if author == "" {
		return "Comment: "
	}
	return "Comment by " + author + ": "
}

// Margins writes the text of a document's headers and footers, each line once.
func (w *Writer) Margins(text Marked) {
	seen := map[string]bool{}
	for line := range strings.SplitSeq(string(text.WithoutPictures()), "\n") {
		if _, isMark := markedKind(line); !isMark && !seen[line] {
			seen[line] = true
			w.Line(Furniture, line)
		}
	}
}

// TrackedChanges is the line that follows the body of a document that has any.
const TrackedChanges = "[this document has tracked changes, and its text is shown with all of them accepted]"
