package extract

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A writer lays out converted text the same way for every format: a paragraph
// a line, headings after #s, and a table row a line with bars between its cells.
type writer struct {
	done bytes.Buffer
	line []byte
	// What is due is written only once more text follows it.
	spaceDue bool
	caretDue bool
	barsDue  int
	label    string // goes before the next text: a bullet, or a note's number
	level    int    // of the heading that line is

	tables    int // how many are open
	cellStart int // in line
	lastSpan  int // of the cell before, or 0 at the start of a row

	asides   []byte // whole lines that follow line
	enclosed int    // bytes held by the writers around this one
}

// write adds to the line. Each run of white space becomes one space.
func (w *writer) write(text string) {
	if w.isFull() {
		return
	}
	for _, r := range text {
		switch {
		case r > ' ' && r < 0x7f:
		case unicode.IsSpace(r):
			w.spaceDue = true
			continue
		case isInvisible(r):
			continue
		}
		if w.caretDue && !w.spaceDue && unicode.IsDigit(r) {
			w.line = append(w.line, '^')
		}
		w.caretDue = false
		if w.spaceDue || w.barsDue > 0 || w.label != "" {
			w.writeDue()
		}
		w.line = utf8.AppendRune(w.line, r)
	}
}

// isInvisible knows the characters that would split a word unseen, or pass for marks.
func isInvisible(r rune) bool {
	const softHyphen, zeroWidthSpace, byteOrderMark = '\u00ad', '\u200b', '\ufeff'
	return unicode.IsControl(r) || r == softHyphen || r == zeroWidthSpace || r == byteOrderMark
}

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && isInvisible(r) {
			return -1
		}
		return r
	}, text)
}

func (w *writer) writeDue() {
	const maxColumns = 1 << 14
	if len(w.line) > 0 && (w.spaceDue || w.barsDue > 0) {
		w.line = append(w.line, ' ')
	}
	for range min(w.barsDue, maxColumns) {
		w.line = append(w.line, "| "...)
	}
	w.line = append(w.line, visible(w.label)...)
	w.spaceDue, w.barsDue, w.label = false, 0, ""
}

// endParagraph ends the line, unless that would take a table row apart. A long
// cell is no datum but a page laid out as a table, and keeps its paragraphs.
func (w *writer) endParagraph() {
	const longCellBytes = 1000
	if w.tables > 0 && len(w.line)-w.cellStart < longCellBytes {
		w.spaceDue = true
		w.level = 0
		return
	}
	w.endLine()
}

func (w *writer) endLine() {
	if len(w.line) > 0 {
		if w.level > 0 {
			const deepest = "######"
			w.done.WriteString(Heading.mark() + deepest[:min(w.level, len(deepest))] + " ")
		}
		w.done.Write(w.line)
		w.done.WriteByte('\n')
	}
	w.done.Write(w.asides)
	w.line, w.asides = w.line[:0], w.asides[:0]
	w.spaceDue, w.caretDue, w.barsDue, w.level, w.cellStart = false, false, 0, 0, 0
}

// heading writes a whole heading.
func (w *writer) heading(level int, text string) {
	w.endLine()
	w.level = level
	w.write(text)
	w.endLine()
}

// lineOf writes a whole line of the given kind.
func (w *writer) lineOf(kind Kind, text string) {
	w.endLine()
	if w.write(text); len(w.line) > 0 && kind != Text {
		w.done.WriteString(kind.mark())
	}
	w.endLine()
}

// verbatim writes text line for line, with its indentation.
func (w *writer) verbatim(text string) {
	w.endLine()
	for line := range strings.Lines(text) {
		w.verbatimLine(line)
	}
}

func (w *writer) verbatimLine(line string) {
	w.done.WriteString(strings.TrimRight(visible(line), " \t"))
	w.done.WriteByte('\n')
}

func (w *writer) newPage() {
	w.endLine()
	w.done.WriteString(pageMark + "\n")
}

func (w *writer) startTable() {
	w.endLine()
	w.tables++
}

func (w *writer) endTable() {
	w.endLine()
	w.tables = max(w.tables-1, 0)
}

func (w *writer) startRow() {
	w.endLine()
	w.lastSpan = 0
}

func (w *writer) startCell(columns int) {
	w.barsDue += w.lastSpan
	w.cellStart, w.caretDue = len(w.line), false
	w.spanCell(columns)
}

// spanCell widens the current cell, so that later ones stay under their headers.
func (w *writer) spanCell(columns int) {
	const widest = 64
	w.lastSpan = min(max(columns, 1), widest)
}

// superscript keeps an exponent or a note's number from running into a figure:
// 10 to the 6 is not 106.
func (w *writer) superscript() {
	if n := len(w.line); n > 0 && !w.spaceDue && w.line[n-1] >= '0' && w.line[n-1] <= '9' {
		w.caretDue = true
	}
}

// aside runs body, and moves what it writes to after the current line, so that
// a footnote or text box does not cut a sentence in two.
func (w *writer) aside(body func()) {
	outer := *w
	*w = writer{enclosed: outer.size()}
	body()
	text := w.finish()
	*w = outer
	w.asides = append(w.asides, text...)
}

func (w *writer) size() int { return w.enclosed + w.done.Len() + len(w.line) + len(w.asides) }

func (w *writer) isFull() bool { return w.size() > maxTextBytes }

func (w *writer) finish() markedText {
	w.endLine()
	return markedText(w.done.String())
}
