// Package place finds where the lines of a page's text are drawn, by matching
// them with the page's words. A word that no line accounts for is one that the
// text has masked or left out, so secrets are placed without being known.
package place

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"docagent/internal/mask"
	"docagent/localtools/extract/layout"
)

// A Word is text that a page shows. Its Box is in fractions of the page's width and height.
type Word struct {
	Text string
	Box  layout.Box
}

// Whole is all of a page.
func Whole() layout.Box { return layout.Box{Right: 1, Bottom: 1} }

// Within returns box in fractions of frame.
func Within(frame, box layout.Box) layout.Box {
	across := func(x float32) float32 { return (x - frame.Left) / frame.Width() }
	down := func(y float32) float32 { return (y - frame.Top) / frame.Height() }
	return layout.Box{Left: across(box.Left), Top: down(box.Top), Right: across(box.Right), Bottom: down(box.Bottom)}
}

// maxWords is several times what a page of small print holds. Matching more could take minutes.
const maxWords = 20_000

const nowhere = -1

// A Page is words, each of which may have been found in a line.
type Page struct {
	words []Word
	keys  []string
	lines []int // for each word, the index of its line, or nowhere
	// byInitial lists the words by the first byte of their keys.
	byInitial [256][]int
	next      int // the word after the latest match
	secrets   int // how many of the lines' words hold a mask
}

// A phrase is a part of a line whose words are likely to be drawn one after another.
type phrase struct {
	line int
	keys []string
}

// Match finds lines among words, which are in the order of drawing.
func Match(words []Word, lines []string) *Page {
	p := &Page{words: words, keys: make([]string, len(words)), lines: make([]int, len(words))}
	for i, word := range words {
		p.keys[i], p.lines[i] = keyOf(word.Text), nowhere
		if p.keys[i] != "" && len(words) <= maxWords {
			p.byInitial[p.keys[i][0]] = append(p.byInitial[p.keys[i][0]], i)
		}
	}
	// Whole phrases go first, so that a line which is not on the page takes no word of theirs.
	var broken []phrase
	for _, phrase := range p.phrasesOf(lines) {
		if from, count := p.longestRun(phrase.keys); count == len(phrase.keys) {
			p.assign(from, phrase.keys, phrase.line)
		} else {
			broken = append(broken, phrase)
		}
	}
	// The rest are drawn in pieces, as a cell of several lines may be.
	for _, phrase := range broken {
		for keys := phrase.keys; len(keys) > 0; {
			from, count := p.longestRun(keys)
			p.assign(from, keys[:count], phrase.line)
			keys = keys[max(count, 1):]
		}
	}
	p.matchSigns(lines)
	return p
}

// keyOf keeps what layout leaves alone. It mends hyphens, and adds and removes spaces and signs.
func keyOf(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return -1
	}, norm.NFKC.String(text))
}

// phrasesOf cuts lines at the bars between cells, and at every word that holds a mask.
func (p *Page) phrasesOf(lines []string) (phrases []phrase) {
	for i, line := range lines {
		var keys []string
		for word := range strings.FieldsSeq(line + " |") {
			isSecret, key := strings.Contains(word, mask.Mark), keyOf(word)
			if isSecret {
				p.secrets++
			}
			switch {
			case !isSecret && key != "":
				keys = append(keys, key)
			case (isSecret || word == "|") && keys != nil:
				phrases, keys = append(phrases, phrase{i, keys}), nil
			}
		}
	}
	return phrases
}

// longestRun finds the free words that spell the most of the first keys. Among
// equals it takes the first after the latest match.
func (p *Page) longestRun(keys []string) (from, count int) {
	for _, start := range p.byInitial[keys[0][0]] {
		spelt := 0
		for end := start; spelt < len(keys); spelt++ {
			end = p.endOf(keys[spelt], end)
			if end == nowhere {
				break
			}
		}
		if spelt > count || spelt == count && from < p.next && start >= p.next {
			from, count = start, spelt
		}
		if count == len(keys) && from >= p.next {
			break
		}
	}
	return from, count
}

// endOf returns the word after the free ones that spell key from start on, or nowhere if they do not.
func (p *Page) endOf(key string, start int) int {
	for i := start; i < len(p.words) && p.lines[i] == nowhere && strings.HasPrefix(key, p.keys[i]); i++ {
		key = key[len(p.keys[i]):]
		if key == "" {
			return i + 1
		}
	}
	return nowhere
}

func (p *Page) assign(from int, keys []string, line int) {
	for _, key := range keys {
		p.next = p.endOf(key, from)
		for ; from < p.next; from++ {
			if p.keys[from] != "" {
				p.lines[from] = line
			}
		}
	}
}

// matchSigns gives a word of no letters, such as a bullet or a $, to a neighbour's line that has it.
func (p *Page) matchSigns(lines []string) {
	for i, word := range p.words {
		for _, neighbour := range [...]int{i + 1, i - 1} {
			if p.keys[i] != "" || p.lines[i] != nowhere || neighbour < 0 || neighbour == len(p.words) {
				continue
			}
			if line := p.lines[neighbour]; line != nowhere && strings.Contains(lines[line], word.Text) {
				p.lines[i] = line
			}
		}
	}
}

// Hidden returns the boxes of all the words that are not in a line which may be shown.
// It reports false if they are too few to be all that the lines have masked.
func (p *Page) Hidden(isShown func(line int) bool) (boxes []layout.Box, ok bool) {
	unmatched, count := map[string]bool{}, 0
	for i, line := range p.lines {
		if line == nowhere {
			unmatched[p.keys[i]] = true
			count++
		}
	}
	for i, line := range p.lines {
		// Of two words that are alike, the match may have taken the secret one.
		if line == nowhere || !isShown(line) || p.keys[i] != "" && unmatched[p.keys[i]] {
			boxes = append(boxes, p.words[i].Box)
		}
	}
	return boxes, count >= p.secrets
}
