package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	deepestHeading = 6
	shortDocument  = 8 // pages
)

// A headingStyle is what headings of one level have in common.
type headingStyle struct {
	size           float32
	depth          int // 2 for a heading numbered 3.1; 1 if it has no number
	bold, capitals bool
}

// compare puts the more prominent style first.
func (s headingStyle) compare(other headingStyle) int {
	return cmp.Or(cmp.Compare(other.size, s.size), s.depth-other.depth,
		count(other.bold)-count(s.bold), count(other.capitals)-count(s.capitals))
}

func styleOf(b *Block) headingStyle {
	style := headingStyle{size: roundSize(b.Size), depth: 1, bold: b.Bold, capitals: !strings.ContainsFunc(b.Text, unicode.IsLower)}
	number, _, _ := strings.Cut(b.Text, " ")
	if number = strings.TrimSuffix(number, "."); len(number) > 1 && strings.Trim(number[1:], "0123456789.") == "" {
		style.depth += strings.Count(number, ".")
	}
	return style
}

// markHeadings takes levels from the bookmarks. A heading that has none goes
// below the nearest one before it that is bookmarked or more prominent.
func (d *Document) markHeadings(body float32) {
	for i := range d.Pages {
		d.Pages[i].markProminentLines(body)
	}
	d.applyBookmarks()

	type parent struct {
		headingStyle
		level      int
		bookmarked bool
	}
	var parents []parent
	onCover := len(d.Pages) > shortDocument
	for page, block := range d.blocks() {
		if block.Role != Heading {
			continue
		}
		// The large type of a cover heads nothing beyond it, unless it is used again.
		if onCover && page > 0 {
			parents = slices.DeleteFunc(parents, func(p parent) bool { return !p.bookmarked && !d.reusesHeadingSize(p.size) })
			onCover = false
		}
		next := parent{styleOf(block), block.Level, block.Level > 0}
		for len(parents) > 0 {
			last := parents[len(parents)-1]
			order := last.compare(next.headingStyle)
			if next.bookmarked && last.bookmarked && last.level < next.level ||
				!next.bookmarked && (order < 0 || last.bookmarked && (last.size == 0 || order == 0 && last.size <= body+0.5)) {
				break
			}
			parents = parents[:len(parents)-1]
		}
		if !next.bookmarked {
			if next.level = 1; len(parents) > 0 {
				next.level = parents[len(parents)-1].level + 1
			}
		}
		parents, block.Level = append(parents, next), min(next.level, deepestHeading)
	}
}

func (d *Document) reusesHeadingSize(size float32) bool {
	for page, block := range d.blocks() {
		if page > 0 && block.Role == Heading && roundSize(block.Size) == size {
			return true
		}
	}
	return false
}

// markProminentLines makes a heading of each short paragraph in large or bold type.
func (p *Page) markProminentLines(body float32) {
	// A page of notes or a letter may be set larger than the rest.
	if own := (&Document{Pages: []Page{*p}}).bodySize(); p.TextBytes() > 800 {
		body = max(body, own)
	}
	for start := 0; start < len(p.Blocks); start++ {
		first := &p.Blocks[start]
		isLarge := first.Size >= 1.14*body
		if !first.isLine() || !isLarge && !(first.Bold && first.Size >= 0.93*body) {
			continue
		}
		end, text := start+1, first.Text
		for ; end < len(p.Blocks) && continuesHeading(&p.Blocks[end], &p.Blocks[end-1], body); end++ {
			text = joinLines(text, p.Blocks[end].Text)
		}
		// Bold words may fill a line in the middle of a paragraph.
		runsOn := !isLarge && (end < len(p.Blocks) && p.Blocks[end].follows(&p.Blocks[end-1]) && startsLower(p.Blocks[end].Text) ||
			start > 0 && p.Blocks[start-1].isLine() && first.follows(&p.Blocks[start-1]) && (startsLower(text) || unicode.IsLower(lastRune(p.Blocks[start-1].Text))))
		if end-start > 3 || runsOn || !readsAsHeading(level(text), isLarge) {
			start = end - 1
			continue
		}
		p.makeHeading(start, end)
	}
}

func continuesHeading(next, last *Block, body float32) bool {
	return next.isLine() && next.follows(last) && next.Bold == last.Bold && abs(next.Size-last.Size) < 0.3 &&
		styleOf(next).depth == 1 && (next.Size > 1.14*body || startsLower(next.Text) || breaksOff(last.Text) || last.Box.Width() > 20*last.Size) && styleOf(next).capitals == styleOf(last).capitals && !isUnits(next.Text)
}

func readsAsHeading(text string, isLarge bool) bool {
	const longest = 160
	letters, words := countLetters(text), strings.Count(text, " ")+1
	isSentence := strings.ContainsRune(".,;", lastRune(text)) && (words > 10 || words > 5 && !isLarge && startsLower(text[strings.LastIndexByte(text, ' ')+1:]))
	return len(text) <= longest && letters >= 2 && 5*letters >= 2*len([]rune(text)) && !isSentence && !isUnits(text) &&
		!strings.ContainsAny(text, "=•@") && strings.Count(text, "$") < 3 && (isLarge || !startsLower(text)) && !isNumbered(text, "figure", "fig.", "abbildung", "figura")
}

// makeHeading joins the blocks from start up to end as one heading.
func (p *Page) makeHeading(start, end int) *Block {
	heading := &p.Blocks[start]
	for _, line := range p.Blocks[start+1 : end] {
		heading.Text, heading.Box = joinLines(heading.Text, line.Text), heading.Box.Union(line.Box)
	}
	heading.Role = Heading
	p.Blocks = slices.Delete(p.Blocks, start+1, end)
	return heading
}
