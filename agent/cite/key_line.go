package cite

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"docagent/internal/lang"
)

// FindKeyLines gives each citation the line that carries its claim: the one that holds
// most of the answer's checked figures, and otherwise the one most like the citing sentences.
func FindKeyLines(answer string, citations []Citation, marks []Mark) {
	wantedBy := citingTerms(answer)
	for i, c := range citations {
		own := slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return m.Citation != i+1 || m.From >= m.To })
		citations[i].KeyLine = c.keyLine(wantedBy(c), own)
	}
}

func (c Citation) keyLine(wanted map[string]bool, marks []Mark) (number int) {
	const markWeight = 100
	lines := strings.Split(c.Text, "\n")
	shared, linesWith := make([]map[string]int, len(lines)), map[string]int{}
	for i, line := range lines {
		shared[i] = map[string]int{}
		for _, t := range termsOf(line) {
			if wanted[t.key] && shared[i][t.key] == 0 {
				shared[i][t.key] = t.weight
				linesWith[t.key]++
			}
		}
	}
	best, start := -1.0, 0
	for i, line := range lines {
		score := 0.0
		for _, key := range slices.Sorted(maps.Keys(shared[i])) { // so that equal lines score alike
			score += float64(shared[i][key]) / float64(linesWith[key])
		}
		for _, m := range marks {
			if start <= m.From && m.To <= start+len(line) && !isYear(c.Text[m.From:m.To]) {
				score += markWeight
			}
		}
		if strings.HasPrefix(line, "#") { // a heading names the subject, and seldom says anything of it
			score /= 2
		}
		if score > best && strings.TrimSpace(line) != "" {
			number, best = c.StartLine+i, score
		}
		start += len(line) + 1
	}
	return number
}

// MostLike returns the index of the line that is most like some words, and the weight of the
// terms that they share: 1 for a word or a year, and more for another figure.
func MostLike(words string, lines []string) (index, weight int) {
	c := Citation{StartLine: 1, Text: strings.Join(lines, "\n")}
	wanted := citingTerms(words)(c)
	c.KeyLine = c.keyLine(wanted, nil)
	for _, t := range termsOf(c.KeyText()) {
		if wanted[t.key] {
			weight += t.weight
			delete(wanted, t.key)
		}
	}
	return c.KeyLine - 1, weight
}

// isYear tells the figures that say little: a year stands in many lines around the one that answers.
func isYear(words string) bool {
	if len(words) != len("2000") {
		return false
	}
	figures := findFigures(words).figures
	return len(figures) == 1 && figures[0].isYear()
}

// citingTerms reads an answer once. Its result gives the terms of the sentences that have a citation, or else of all.
func citingTerms(answer string) func(Citation) map[string]bool {
	markers := findMarkers(answer)
	bounds := sentencesOf(proseOf(answer, markers))
	ofAll := sync.OnceValue(func() map[string]bool { return termSet(answer) })
	return func(c Citation) map[string]bool {
		var sentences []string
		label := c.label()
		for _, m := range markers {
			if m.cites(c.Number) || answer[m.start:m.end] == label {
				start, end := bounds.around(m.start)
				sentences = append(sentences, answer[start:end])
			}
		}
		if sentences == nil {
			return ofAll()
		}
		return termSet(strings.Join(sentences, " "))
	}
}

func termSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, t := range termsOf(WithoutCitations(words)) {
		set[t.key] = true
	}
	return set
}

// KeyText returns the line that carries the claim, or "" if none is known.
func (c Citation) KeyText() string {
	lines := strings.Split(c.Text, "\n")
	at := c.KeyLine - c.StartLine
	if c.KeyLine == 0 || at < 0 || at >= len(lines) {
		return ""
	}
	return lines[at]
}

// KeyWords returns the part of a line, at most span bytes long, that shares most with the answer's sentences that have the citation.
func (c Citation) KeyWords(line, answer string, span int) (from, to int) {
	wanted := citingTerms(answer)(c)
	var shared []term
	for _, t := range termsOf(line) {
		if wanted[t.key] {
			shared = append(shared, t)
		}
	}
	best := 0
	for i, first := range shared {
		weight, counted := 0, map[string]bool{}
		for _, t := range shared[i:] {
			if t.end-first.start > span {
				break
			}
			if !counted[t.key] {
				counted[t.key], weight = true, weight+t.weight
			}
			if weight > best || weight == best && t.end-first.start < to-from {
				best, from, to = weight, first.start, t.end
			}
		}
	}
	return from, to
}

// A term is a keyword or a figure, and its place in a text.
type term struct {
	key                string
	start, end, weight int
}

func termsOf(text string) (terms []term) {
	// A figure is what a reader most wants to see. Its first digits outlast a change of unit.
	const figureWeight, leadingDigits = 4, 4
	for start := 0; start < len(text); {
		first, size := utf8.DecodeRuneInString(text[start:])
		t := term{start: start, end: start + size, weight: 1}
		switch {
		case lang.DigitsAt(text, start) > 0:
			t.end = start + len(strings.TrimRight(text[start:skip(text, start, "0123456789.,")], ".,"))
			digits := strings.NewReplacer(",", "", ".", "").Replace(text[start:t.end])
			t.key = digits[:min(len(digits), leadingDigits)]
			if !isYear(text[start:t.end]) {
				t.weight = figureWeight
			}
		case isLetter(first):
			_, t.end = wordAt(text, start)
			for _, keyword := range keywords(text[start:t.end]) {
				t.key = keyword
			}
		case unicode.IsLetter(first): // of a script without spaces
			t.key = string(first) + string(runeAt(text, t.end))
		}
		start = t.end
		if t.key != "" {
			terms = append(terms, t)
		}
	}
	return terms
}
