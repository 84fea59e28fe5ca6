package place

import (
	"slices"
	"strings"

	"docagent/localtools/extract/layout"
)

// Lines returns a box for each printed line of the lines from first to last.
func (p *Page) Lines(first, last int) []layout.Box { return p.boxes(p.wordsOf(first, last)) }

// Holds reports whether most of text was found in the lines from first to last.
func (p *Page) Holds(first, last int, text string) bool {
	found := 0
	for _, i := range p.wordsOf(first, last) {
		found += len(p.keys[i])
	}
	return 2*found > len(keyOf(text))
}

// Find returns the boxes of the words that spell text in the lines from first to last.
// It returns none if they do so more than once, as it cannot tell which is meant.
func (p *Page) Find(first, last int, text string) []layout.Box {
	words, key := p.wordsOf(first, last), keyOf(text)
	var found []int
	for start := range words {
		if p.keys[words[start]] == "" {
			continue
		}
		end, rest := start, key
		for ; rest != "" && end < len(words) && strings.HasPrefix(rest, p.keys[words[end]]); end++ {
			rest = rest[len(p.keys[words[end]]):]
		}
		if rest == "" && found != nil {
			return nil
		}
		if rest == "" {
			found = words[start:end]
		}
	}
	return p.boxes(found)
}

// wordsOf returns the words of some lines, line by line.
func (p *Page) wordsOf(first, last int) (words []int) {
	for i, line := range p.lines {
		if line >= first && line <= last {
			words = append(words, i)
		}
	}
	slices.SortStableFunc(words, func(a, b int) int { return p.lines[a] - p.lines[b] })
	return words
}

// boxes joins the words of a line that stand side by side.
func (p *Page) boxes(words []int) (boxes []layout.Box) {
	for n, i := range words {
		box, last := p.words[i].Box, len(boxes)-1
		if n > 0 && p.lines[words[n-1]] == p.lines[i] && areInLine(boxes[last], box) {
			boxes[last] = boxes[last].Union(box)
		} else {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

func areInLine(a, b layout.Box) bool { return a.Top < b.Centre().Y && b.Centre().Y < a.Bottom }

// Around returns the part of the page that shows boxes, with a line or two above and below them
// from among the lines first to last. others are the boxes of any other words in that part.
func (p *Page) Around(boxes []layout.Box, first, last int) (part layout.Box, others []layout.Box) {
	const context, margin, wordGap = 0.03, 0.005, 0.02
	part = boxes[0]
	for _, box := range boxes {
		part = part.Union(box)
	}
	near, shown := part.Grown(context), p.Lines(first, last)
	near.Left, near.Right = part.Left, part.Right // the next column is no neighbour
	for _, line := range shown {
		if line.Overlaps(near) {
			part = part.Union(line)
		}
	}
	for i, word := range p.words {
		// Painting over a word of a shown line that the match has missed would change what the line says.
		isBeside := func(line layout.Box) bool { return areInLine(line, word.Box) && line.Grown(wordGap).Overlaps(word.Box) }
		isShown := first <= p.lines[i] && p.lines[i] <= last
		if p.lines[i] == nowhere {
			isShown = slices.ContainsFunc(shown, isBeside)
		}
		// The boxes of neighbouring lines overlap a little, where there is hardly any ink.
		if !isShown && word.Box.Overlaps(part) && word.Box.Intersection(part).Height() > word.Box.Height()/4 {
			others = append(others, word.Box)
		}
	}
	part.Left, part.Right = part.Left-margin, part.Right+margin
	return part.Intersection(Whole()), others
}
