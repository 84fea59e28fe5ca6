package report

import (
	"slices"
	"strings"
	"unicode"

	"docagent/agent/cite"
	"docagent/internal/lang"
)

// A quotation is a citation, and the words of its text that matter.
type quotation struct {
	cite.Citation
	// exact are the words that the check found. near are those most like the sentences that cite it.
	exact []lang.Span
	near  lang.Span
}

// quotationsOf finds each citation's Quote, and joins the citations of the same lines.
func quotationsOf(citations []cite.Citation) (all []quotation) {
	for _, c := range citations {
		all = withQuotation(all, quotation{Citation: c, exact: findWords(c.Text, c.Quote)})
	}
	return all
}

func withQuotation(all []quotation, q quotation) []quotation {
	same := slices.IndexFunc(all, func(other quotation) bool { return other.Location() == q.Location() && other.Text == q.Text })
	if same < 0 {
		return append(all, q)
	}
	all[same].exact = append(all[same].exact, q.exact...)
	return all
}

// findWords returns the place of some words in a text, whatever white space stands between them, or nil.
func findWords(all, words string) []lang.Span {
	var squeezed []byte
	var places []int
	for i := range len(all) {
		if all[i] > unicode.MaxASCII || !unicode.IsSpace(rune(all[i])) {
			squeezed, places = append(squeezed, all[i]), append(places, i)
		}
	}
	words = strings.Join(strings.Fields(words), "")
	at := strings.Index(string(squeezed), words)
	if at < 0 || words == "" {
		return nil
	}
	return []lang.Span{{Start: places[at], End: places[at+len(words)-1] + 1}}
}

// A stress is how strongly a byte of a quotation is highlighted.
type stress uint8

const (
	unstressed stress = iota
	nearStress
	exactStress
)

// stresses returns the stress of each byte of the text.
func (q quotation) stresses() []stress {
	all := make([]stress, len(q.Text))
	raise := func(words lang.Span, to stress) {
		for i := max(words.Start, 0); i < min(words.End, len(all)); i++ {
			all[i] = to
		}
	}
	raise(q.near, nearStress)
	for _, words := range q.exact {
		raise(words, exactStress)
	}
	return all
}

// stressedLines returns the numbers of the lines that have a highlight.
func (q quotation) stressedLines() (numbers []int) {
	number := q.StartLine
	for i, s := range q.stresses() {
		if q.Text[i] == '\n' {
			number++
		} else if s != unstressed && (numbers == nil || numbers[len(numbers)-1] != number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
