// Package display is how passages are shown to a model: their labels, their
// gaps, and how they are cut to a size.
package display

import (
	"strings"
	"unicode/utf8"

	"docagent/internal/passage"
)

// PictureNote is in the Omitted of an excerpt whose page has marks that are not among the lines
// shown. It costs a few tokens, where an excerpt of the mark would need a label of its own.
const PictureNote = "this page has a [picture]"

// An Excerpt is a passage and the way in which it is shown.
type Excerpt struct {
	passage.Passage
	// Score is that of the hit that the excerpt is from, or 0 if no search found it.
	Score float64
	// Twins are other documents that say the same under the same headings.
	Twins []string
	// DiffersFrom is the location of a better hit with nearly the same text. If
	// it is set, the passage has been narrowed to lines in which the two differ.
	DiffersFrom string
	// GapBefore and GapAfter say that text of the same section was left out there.
	GapBefore, GapAfter bool
	// Omitted says how much is shown of a list, a table or a procedure that is not whole, or that the gap after it hides none of it.
	Omitted string
	// Unwrapped has lines that only wrapping broke shown as one, under the range of their numbers.
	Unwrapped bool
	// TableLines are the first and the last row of the tables that the passage has a part of, if that is known.
	TableLines [2]int
	// Plain has Text shown without its link targets, anchors and escapes.
	Plain bool
	// SetAside has only the passage's place shown. Its Text is empty.
	SetAside bool
}

// Of shows passages as they are.
func Of(passages ...passage.Passage) (excerpts []Excerpt) {
	for _, p := range passages {
		excerpts = append(excerpts, Excerpt{Passage: p})
	}
	return excerpts
}

// Passages is the reverse of [Of].
func Passages(excerpts []Excerpt) (passages []passage.Passage) {
	for _, e := range excerpts {
		passages = append(passages, e.Passage)
	}
	return passages
}

// Slice narrows e to the whole characters within Text[start:end], and marks the gaps.
func (e Excerpt) Slice(start, end int) Excerpt {
	for start < end && !utf8.RuneStart(e.Text[start]) {
		start++
	}
	for start < end && end < len(e.Text) && !utf8.RuneStart(e.Text[end]) {
		end--
	}
	before := e.Text[:start]
	e.GapBefore = e.GapBefore || start > 0
	e.GapAfter = e.GapAfter || strings.TrimSpace(e.Text[end:]) != ""
	if newline := strings.LastIndexByte(before, '\n'); newline >= 0 {
		e.StartLine, e.Offset = e.StartLine+strings.Count(before, "\n"), start-newline-1
	} else {
		e.Offset += start
	}
	e.Text = strings.TrimRight(e.Text[start:end], "\n")
	e.EndLine = e.StartLine + strings.Count(e.Text, "\n")
	e.Header = passage.HeaderAbove(e.Tables, e.StartLine)
	return e
}
