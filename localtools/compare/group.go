package compare

import (
	"cmp"
	"slices"
	"strings"

	"docagent/localtools/extract/doc"
)

// A placedChange knows the word of the new text at which it stands.
type placedChange struct {
	Change
	at int
}

// A grouper gathers the words without a partner into changes.
type grouper struct {
	*comparison
	found []placedChange
}

func (c *comparison) changes() (changes []Change) {
	g := grouper{comparison: c}
	g.groupInPlace()
	for _, move := range c.moves {
		g.add(Moved, move)
	}
	slices.SortStableFunc(g.found, func(a, b placedChange) int { return a.at - b.at })
	changes = slices.Grow(changes, len(g.found))
	for _, found := range g.found {
		changes = append(changes, found.Change)
	}
	if len(c.renumbered) > 0 {
		changes = append(changes, c.renumbering())
	}
	return changes
}

// groupInPlace makes one change of the gaps in each paragraph. The two sides may
// cut paragraphs differently, so a change ends where either ends one.
func (g *grouper) groupInPlace() {
	var open spans // from the start of the paragraph to the end of its last gap
	isEdited := false
	finish := func() {
		if isEdited {
			g.add(Changed, open)
		}
		isEdited = false
	}
	// reach takes the paragraph over matched words, up to a word of the old text.
	reach := func(end int) {
		for open.old.end < end {
			open.old.end, open.new.end = open.old.end+1, open.new.end+1
			if open.old.end < end && (g.old.isBoundary(open.old.end) || g.new.isBoundary(open.new.end)) {
				finish()
				open.old.start, open.new.start = open.old.end, open.new.end
			}
		}
	}
	for gap := range g.gaps(g.everything(), 0) {
		reach(gap.old.start)
		oldBlocks, oldBreaks := g.old.wholeBlocks(gap.old)
		newBlocks, newBreaks := g.new.wholeBlocks(gap.new)
		if !oldBreaks && !newBreaks {
			open.old.end, open.new.end, isEdited = gap.old.end, gap.new.end, true
			continue
		}
		// A side that has no break here gives its words to the paragraph in which the other side has some.
		if !oldBreaks && newBlocks.start == gap.new.start && newBlocks.end < gap.new.end {
			oldBlocks = span{gap.old.start, gap.old.start}
		} else if !newBreaks && oldBlocks.start == gap.old.start && oldBlocks.end < gap.old.end {
			newBlocks = span{gap.new.start, gap.new.start}
		}
		open.old.end, open.new.end = oldBlocks.start, newBlocks.start
		isEdited = isEdited || oldBlocks.start > gap.old.start || newBlocks.start > gap.new.start
		finish()
		g.groupBlocks(spans{oldBlocks, newBlocks})
		open = spans{span{oldBlocks.end, gap.old.end}, span{newBlocks.end, gap.new.end}}
		isEdited = open.old.len()+open.new.len() > 0
	}
	reach(len(g.old.words))
	finish()
}

// wholeBlocks returns the part of a gap from its first break between blocks to its last. With no break, that is its end.
func (t *text) wholeBlocks(gap span) (blocks span, hasBreak bool) {
	for gap.start < gap.end && !t.isBoundary(gap.start) {
		gap.start++
	}
	for gap.end > gap.start && !t.isBoundary(gap.end) {
		gap.end--
	}
	return gap, t.isBoundary(gap.start)
}

// groupBlocks reports blocks of which no word has a partner. Short ones that take each other's place are edits.
func (g *grouper) groupBlocks(in spans) {
	before, after := g.old.reportable(in.old), g.new.reportable(in.new)
	isEdit := func(a, b span) bool {
		const shortBlock = 12
		oldIsRow, newIsRow := g.old.hasAny(a, inRow), g.new.hasAny(b, inRow)
		return oldIsRow == newIsRow && max(a.len(), b.len()) <= shortBlock && (!oldIsRow || len(before) == 1)
	}
	if slices.EqualFunc(before, after, isEdit) {
		for i := range before {
			g.pairAgain(spans{before[i], after[i]})
			g.add(Changed, spans{before[i], after[i]})
		}
		return
	}
	for _, words := range g.old.joinNeighbours(before) {
		g.add(Removed, spans{words, span{in.new.start, in.new.start}})
	}
	for _, words := range g.new.joinNeighbours(after) {
		g.add(Added, spans{span{in.old.end, in.old.end}, words})
	}
}

func (g *grouper) pairAgain(blocks spans) {
	for _, r := range commonWords(g.old.keys[blocks.old.start:blocks.old.end], g.new.keys[blocks.new.start:blocks.new.end]) {
		i, j := blocks.old.start+r.old, blocks.new.start+r.new
		if (g.old.flags[i]|g.new.flags[j])&(moved|excused) == 0 {
			g.pair(i, j)
		}
	}
}

// reportable returns the blocks among some words, without what has moved or is excused at their ends.
func (t *text) reportable(in span) (blocks []span) {
	for i := in.start; i < in.end; {
		whole := t.blocks[t.blockOf(i)].span
		words := t.trimmed(whole, moved|excused)
		i = whole.end
		if words.len() > 0 {
			blocks = append(blocks, words)
		}
	}
	return blocks
}

// joinNeighbours makes one span of a few paragraphs of one section. A row stays by itself.
func (t *text) joinNeighbours(blocks []span) (joined []span) {
	const mostWords = 300
	for _, words := range blocks {
		b := &t.blocks[t.blockOf(words.start)]
		if last := len(joined) - 1; last >= 0 && joined[last].end == words.start && words.end-joined[last].start <= mostWords &&
			b.kind != doc.Heading && !b.isRow() && !b.isNote && t.flags[words.start-1]&inRow == 0 {
			joined[last].end = words.end
		} else {
			joined = append(joined, words)
		}
	}
	return joined
}

// add records a change, unless all that differs in it is excused or has moved.
func (g *grouper) add(kind Kind, words spans) {
	line := g.redline(words, kind)
	if line.edited.old.len()+line.edited.new.len() == 0 && kind != Moved {
		return
	}
	change := Change{Kind: kind, Old: g.old.side(words.old, line.edited.old), New: g.new.side(words.new, line.edited.new), Edits: line.edits}
	t, own := g.new, words.new
	switch {
	case change.New == nil:
		change.Kind, change.Near, t, own = Removed, g.new.lineNear(words.new.start), g.old, words.old
	case change.Old == nil:
		change.Kind, change.Near = Added, g.old.lineNear(words.old.start)
	}
	b := &t.blocks[t.blockOf(own.start)]
	change.Heading = b.heading
	if b.kind == doc.TableRow && own.end <= b.end {
		change.Row = t.rowLabel(b)
		if change.Old != nil && change.New != nil {
			change.Columns = line.columns
		}
	}
	g.found = append(g.found, placedChange{change, words.new.start})
}

func (t *text) lineNear(word int) int {
	if len(t.words) == 0 {
		return 1
	}
	return t.lineAt(t.words[min(word, len(t.words)-1)].start).Number
}

// side is nil for no words. edited are those from the first edit to the last.
func (t *text) side(words, edited span) *Side {
	if words.len() == 0 {
		return nil
	}
	first, last := t.lineAt(t.words[words.start].start), t.lineAt(t.words[words.end-1].end-1)
	side := &Side{Path: t.Path, StartLine: min(first.Number, last.Number), EndLine: max(first.Number, last.Number), Page: first.Page, Text: t.read(words), OCR: first.OCR || last.OCR}
	if edited != (span{}) {
		side.Lead = int(t.words[max(edited.start-1, words.start)].start - t.words[words.start].start)
		side.Trail = int(t.words[words.end-1].end - t.words[min(edited.end, words.end-1)].end)
	}
	return side
}

// renumbering lists the numbers that differ.
func (c *comparison) renumbering() Change {
	slices.SortFunc(c.renumbered, func(a, b spans) int { return cmp.Compare(a.new.start, b.new.start) })
	change := Change{Kind: Changed, Renumbered: true}
	var before, after []string
	all := c.renumbered[0]
	for i, numbers := range c.renumbered {
		before, after = append(before, c.old.read(numbers.old)), append(after, c.new.read(numbers.new))
		if i > 0 {
			change.Edits = append(change.Edits, Edit{Text: " "})
		}
		change.Edits = append(change.Edits, Edit{Kind: Removed, Text: before[i]}, Edit{Kind: Added, Text: after[i]})
		all.old, all.new.end = span{min(all.old.start, numbers.old.start), max(all.old.end, numbers.old.end)}, numbers.new.end
	}
	change.Old, change.New = c.old.side(all.old, span{}), c.new.side(all.new, span{})
	change.Old.Text, change.New.Text = strings.Join(before, " "), strings.Join(after, " ")
	return change
}
