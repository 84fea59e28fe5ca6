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

// Around returns the part of the page that shows boxes, and a line or two above and below them.
func (p *Page) Around(boxes []layout.Box) layout.Box {
	const context, margin, leastWidth = 0.03, 0.01, 0.4
	near := boxes[0]
	for _, box := range boxes {
		near = near.Union(box)
	}
	near.Top, near.Bottom = near.Top-context, near.Bottom+context
	near.Right = max(near.Right, near.Left+leastWidth-2*margin)
	// The picture is as wide as the lines that it shows, so that none is cut short.
	part := near
	for _, line := range p.Lines(0, slices.Max(p.lines)) {
		if line.Overlaps(near) {
			part = part.Union(line)
		}
	}
	return layout.Box{Left: max(part.Left-margin, 0), Top: max(part.Top, 0), Right: min(part.Right+margin, 1), Bottom: min(part.Bottom, 1)}
}
