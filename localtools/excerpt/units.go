package excerpt

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/display"
	"docagent/internal/format"
	"docagent/internal/lang"
	"docagent/internal/passage"
)

// shortParagraphBytes is the size up to which a paragraph is not cut into sentences.
const shortParagraphBytes = 300

type kind int

const (
	prose kind = iota
	// title is a heading, which the passage's label repeats.
	title
	item
	// head is a table's caption and column names.
	head
	row
	code
)

// A block is a part of a passage's text.
type block struct {
	kind       kind
	start, end int
	indent     int
	afterBlank bool
	// continues says that it is a later sentence of its paragraph or item.
	continues bool
}

// A unit is the least that is ever shown: a sentence, a short paragraph, a list item, a table row or a listing.
type unit struct {
	block
	piece *piece
	text  string // as it is shown
	// previous and next are nil where the text beyond was not read.
	previous, next *unit
	// isTail says that it ends a sentence which the passage before began.
	isTail bool
	wholes []*whole
	tie    tie

	worth                float64
	hasKeyword, isChosen bool
}

func (u *unit) isShown() bool { return u != nil && u.isChosen }
func (u *unit) isText() bool  { return u.kind == prose || u.kind == item }

// above returns the unit before u in its section, or nil.
func (u *unit) above() *unit {
	if u.previous == nil || u.previous.kind == title || u == u.piece.units[0] && u.piece.opensSection() {
		return nil
	}
	return u.previous
}

// below returns the unit after u in its section, or nil.
func (u *unit) below() *unit {
	if u.next == nil || u.next.above() != u {
		return nil
	}
	return u.next
}

func (u *unit) beginsInLowerCase() bool {
	first, _ := utf8.DecodeRuneInString(u.text)
	return unicode.IsLower(first)
}

// breaksOff reports whether u stops in the middle of a sentence.
func (u *unit) breaksOff() bool {
	last, _ := utf8.DecodeLastRuneInString(u.text)
	return u.isText() && !u.endsSentence() && !unicode.IsUpper(last)
}

func (u *unit) endsSentence() bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(u.text, ` *_"”)`))
	return strings.ContainsRune(".!?。！？", last)
}

// split takes a passage apart.
func split(p display.Excerpt) (parts []block) {
	if p.DiffersFrom != "" || p.InCode {
		return []block{{kind: code, end: len(p.Text)}}
	}
	for _, whole := range blocks(p) {
		if whole.kind != prose && whole.kind != item || !hasSentences(p.Path) || whole.end-whole.start <= shortParagraphBytes {
			parts = append(parts, whole)
			continue
		}
		first := len(parts)
		for span := range lang.Sentences(p.Text[whole.start:whole.end]) {
			sentence := whole
			sentence.end, sentence.continues = whole.start+span.End, len(parts) > first
			if sentence.continues { // the first keeps its indentation
				sentence.start, sentence.afterBlank = whole.start+span.Start, false
			}
			parts = append(parts, sentence)
		}
	}
	if len(parts) == 0 {
		return []block{{end: len(p.Text)}}
	}
	return parts
}

// hasSentences is false of source code, logs and data, whose lines are never cut.
func hasSentences(name string) bool {
	return path.Ext(name) == "" || passage.IsURL(name) || format.Named(format.WithoutGzip(name)).IsProse()
}

// blocks groups a passage's lines into paragraphs, items, rows and listings.
func blocks(p display.Excerpt) (all []block) {
	var listing lang.Listing
	next, number, afterBlank := 0, p.StartLine-1, p.Page == 0
	for line := range strings.Lines(p.Text) {
		text := strings.TrimSpace(line)
		b := block{start: next, end: next + len(strings.TrimRight(line, "\n")), indent: len(line) - len(strings.TrimLeft(line, " \t")), afterBlank: afterBlank}
		next, number = next+len(line), number+1
		afterBlank = text == ""
		if afterBlank || p.Page > 0 && (number == p.StartLine || number == p.EndLine) && isPageNumber(text) {
			continue
		}
		last, joins, wasInListing := len(all)-1, false, listing.IsOpen()
		switch {
		case listing.Next(line):
			b.kind, joins = code, wasInListing
		case (last < 0 || all[last].kind == title) && isTitle(p, text):
			b.kind = title
		case passage.IsPictureMark(text):
		default:
			b.kind = kindOf(p, number, text)
			joins = last >= 0 && (b.kind == head && all[last].kind == head || b.kind == prose && !b.afterBlank && wraps(all[last], b, p.Text))
		}
		if joins {
			all[last].end = b.end
		} else {
			all = append(all, b)
		}
	}
	return all
}

// isPageNumber knows one between dashes. A bare number may be a figure.
func isPageNumber(text string) bool {
	digits := strings.Trim(text, "-–— ")
	_, err := strconv.Atoi(digits)
	return err == nil && !strings.HasPrefix(text, digits) && !strings.HasSuffix(text, digits)
}

// wraps reports whether a line of prose goes on from the block just above it. In a
// PDF no blank line ends a list, so a finished item is taken to end there.
func wraps(above, line block, text string) bool {
	if passage.IsPictureMark(text[above.start:above.end]) {
		return false
	}
	return above.kind == prose || above.kind == item && (line.indent > 0 || !strings.HasSuffix(strings.TrimSpace(text[:above.end]), "."))
}

func isTitle(p display.Excerpt, line string) bool {
	text := strings.TrimSpace(display.Plain(strings.Trim(line, "#= ")))
	return p.Heading != "" && (strings.HasPrefix(line, "#") && format.Named(p.Path) == format.Markdown || text == p.Heading || slices.Contains(p.Parents, text))
}

func kindOf(p display.Excerpt, number int, text string) kind {
	for _, table := range p.Tables {
		switch {
		case slices.ContainsFunc(table.Head, func(line passage.Line) bool { return line.Number == number }):
			return head
		case len(table.Head) > 0 && table.Head[0].Number < number && number <= table.EndLine:
			return row
		}
	}
	// A table's footnotes, "(1) …" and "(2) …", are no list: each is shown only with its row.
	if marker, _ := lang.ItemMarker(strings.TrimSpace(text)); marker != "" && (marker[0] != '(' || !lang.IsDigit(marker[1])) {
		return item
	}
	if strings.Contains(text, " | ") && hasSentences(p.Path) { // of a table without column names
		return row
	}
	return prose
}
