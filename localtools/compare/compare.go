// Package compare finds what changed between two documents, as a reader sees them.
//
// Each document becomes a stream of words, so that wrapping and page breaks
// cannot matter. Words are paired only if they are the same, and every word
// without a partner is reported unless it is layout. The rules that find
// paragraphs and moves only decide how the changes are grouped.
package compare

import (
	"fmt"
	"strings"
	"sync"

	"docagent/internal/format"
	"docagent/internal/words"
	"docagent/localtools/extract/doc"
)

// The most text that one side may have.
const (
	MaxTextBytes = 32_000_000
	MaxLines     = 1_000_000
)

// A Document is one side of a comparison.
type Document struct {
	Path   string
	Format format.Format
	// Lines are whole, not in pieces, and in order.
	Lines []doc.Line
	// Secrets has, by line, a digest of each masked value. An empty one is not known.
	Secrets map[int][]string
}

// A Result is what differs between two documents.
type Result struct {
	// Changes are in the order of the new document. A renumbering comes last.
	Changes []Change
	// Unread are the places that could not be compared. If there are any, Changes may be incomplete.
	Unread []Unread
	// Coarse says that a long stretch had too little in common to be compared word
	// by word. All of it is among the Changes, as removed and added.
	Coarse bool
	// Tracked are the documents that have tracked changes. They were compared with those accepted.
	Tracked []string
	// OtherMargins are the new documents whose running headers or footers have other words than the old ones'. That is no change.
	OtherMargins []string
	// HasPictures says that a document has some. What they show is not compared.
	HasPictures bool
	// Shared is how much of the shorter document the other has too, from 0 to 1.
	Shared float64
}

// Count says how many changes there are of each kind.
func (r Result) Count() string {
	counts := map[Kind]int{}
	for _, change := range r.Changes {
		counts[change.Kind]++
	}
	var kinds []string
	for _, kind := range []Kind{Changed, Added, Removed, Moved} {
		if counts[kind] > 0 {
			kinds = append(kinds, fmt.Sprint(counts[kind], " ", kind))
		}
	}
	return words.Count(len(r.Changes), "change") + ": " + strings.Join(kinds, ", ")
}

// An Unread is a part of a document whose text is not known.
type Unread struct {
	Path string
	// Line is 0 for the whole document.
	Line   int
	Reason string
}

func (u Unread) String() string {
	if u.Line == 0 {
		return u.Path + ": " + u.Reason
	}
	return fmt.Sprintf("%s:%d: %s", u.Path, u.Line, u.Reason)
}

// Documents compares two documents.
func Documents(before, after Document) Result {
	c := comparison{}
	var reading sync.WaitGroup
	reading.Go(func() { c.old = newText(before, after) })
	c.new = newText(after, before)
	reading.Wait()
	c.old.other, c.new.other = c.new, c.old

	c.pairWords()
	c.excuseLayout()
	result := Result{Changes: c.changes(), Unread: append(c.old.unread, c.new.unread...), Coarse: c.coarse, Shared: c.shared()}
	result.HasPictures = c.old.hasPictures || c.new.hasPictures
	if c.marginsDiffer() {
		result.OtherMargins = []string{after.Path}
	}
	for _, t := range []*text{c.old, c.new} {
		if t.isTracked {
			result.Tracked = append(result.Tracked, t.Path)
		}
	}
	return result
}

// A comparison is two texts, and what is known so far of how they correspond.
type comparison struct {
	old, new   *text
	moves      []spans
	renumbered []spans
	coarse     bool
}

// A span is the words from start up to end.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// spans are a span of the old text and one of the new.
type spans struct{ old, new span }

func (c *comparison) everything() spans {
	return spans{span{0, len(c.old.words)}, span{0, len(c.new.words)}}
}

// pairWords aligns the texts. Paragraphs that moved, and those with no
// counterpart, attract chance matches, so it aligns again without them.
func (c *comparison) pairWords() {
	whole := c.align(c.everything())
	c.coarse = whole.gaveUp
	c.setMovesApart(whole)
	hasUnrelated := c.setUnrelatedApart(whole)
	if hasUnrelated || len(c.moves) > 0 {
		whole = c.align(c.everything())
	}
	c.adopt(whole)
}

// adopt makes partners of the words that an alignment has matched.
func (c *comparison) adopt(a *alignment) {
	c.coarse = c.coarse || a.gaveUp
	for _, r := range a.runs {
		for k := range r.length {
			c.pair(int(a.old.words[r.old+k]), int(a.new.words[r.new+k]))
		}
	}
}

// pair makes partners of two words with the same key, if they are alike.
func (c *comparison) pair(i, j int) {
	if (c.old.flags[i]|c.new.flags[j])&(hasHyphen|inRow) == 0 || c.areAlike(i, j) {
		c.old.partners[i], c.new.partners[j] = int32(j), int32(i)
	}
}

// areAlike checks what equal keys leave open: a word's own hyphens, and a cell's row and column.
func (c *comparison) areAlike(i, j int) bool {
	a, b := c.old.flags[i], c.new.flags[j]
	if (a|b)&hasHyphen != 0 && (a|b)&looseHyphen == 0 && !sameHyphens(c.old.word(i), c.new.word(j)) {
		return false
	}
	return a&b&inRow == 0 || c.inSameRow(i, j) && c.inSameColumn(i, j)
}

func (c *comparison) shared() float64 {
	paired := 0
	for _, partner := range c.old.partners {
		if partner != none {
			paired++
		}
	}
	return float64(paired) / float64(max(min(len(c.old.words), len(c.new.words)), 1))
}
