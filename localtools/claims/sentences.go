package claims

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/lang"
)

// sentences yields the place in text of each sentence of a paragraph, and the number of its first line.
func sentences(text string, paragraph []line) iter.Seq2[lang.Span, int] {
	return func(yield func(lang.Span, int) bool) {
		for _, lines := range unwrap(paragraph) {
			first, last := lines[0], lines[len(lines)-1]
			words := strings.TrimLeft(first.Text, " \t>")
			marker, _ := lang.ItemMarker(words)
			start := first.start + len(first.Text) - len(strings.TrimLeft(words[len(marker):], " \t"))
			for span := range lang.Sentences(text[start : last.start+len(last.Text)]) {
				span = lang.Span{Start: start + span.Start, End: start + span.End}
				for len(lines) > 1 && lines[1].start <= span.Start {
					lines = lines[1:]
				}
				if !yield(span, lines[0].Number) {
					return
				}
			}
		}
	}
}

// unwrap groups the lines that were only broken to fit a width. Others are each a
// statement of their own, as in a list of requirements. A line without a stop goes
// on if two of three things hold: it is full, the next starts in lower case, and the paragraph ends as prose does.
func unwrap(paragraph []line) (groups [][]line) {
	const narrowestColumn = 40
	widest := 0
	for _, l := range paragraph {
		widest = max(widest, len(l.Text))
	}
	isProse, start := endsWithStop(paragraph[len(paragraph)-1].Text), 0
	for i, l := range paragraph[:len(paragraph)-1] {
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(paragraph[i+1].Text, " \t>"))
		isFull, isLower := len(l.Text) >= max(widest*3/4, narrowestColumn), unicode.IsLower(next)
		goesOn := isFull && isLower || isProse && (isFull || isLower)
		if !goesOn || endsWithStop(l.Text) && !isLower {
			groups, start = append(groups, paragraph[start:i+1]), i+1
		}
	}
	return append(groups, paragraph[start:])
}

// lastMark returns the last character of a text but for closing quotation marks, brackets and emphasis.
func lastMark(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, " \t\"'”’»」)）*_"))
	return last
}

func endsWithStop(text string) bool {
	last := lastMark(text)
	return lang.IsStop(last) || last == ':'
}
