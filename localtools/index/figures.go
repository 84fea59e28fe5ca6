package index

import (
	"strings"
)

const (
	figureWords = " much many ratio rate percent percentage total sum average amount number decimal" +
		" thousands million millions billion billions viel viele cuanto cuanta cuantos cuantas combien "
	// labelWordLimit is the most words that a row's label has.
	labelWordLimit = 6
	// tableDensity is the share of figures at which a passage counts as all figures.
	tableDensity = 1.0 / 3
)

func asksForFigure(text string) bool {
	return hasListed(figureWords, plainWords(text))
}

func isFigure(t token) bool { return isDigit(t.term[0]) }

// length leaves figures out, or a table would seem long-winded.
func (w wording) length() int { return len(w.body) - w.figures }

// density says how much the text is like a table of figures, from 0 to 1.
func (w wording) density() float64 {
	return min(1, float64(w.figures)/float64(len(w.body)+1)/tableDensity)
}

// rowLabels returns the short lines that end in a figure, as in a table or a form.
func (c *candidate) rowLabels() (labels []token) {
	end, tokens := 0, c.body
	for line := range strings.Lines(c.Text) {
		end += len(line)
		n, words := 0, 0
		for ; n < len(tokens) && tokens[n].start < end; n++ {
			if !tokens[n].part && !isFigure(tokens[n]) {
				words++
			}
		}
		if n > 0 && words <= labelWordLimit && isFigure(tokens[n-1]) {
			labels = append(labels, tokens[:n]...)
		}
		tokens = tokens[n:]
	}
	return labels
}
