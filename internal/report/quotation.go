package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/agent/cite"
	"docagent/internal/format"
	"docagent/internal/lang"
)

// A quotation is a citation, and the words of its text that matter.
type quotation struct {
	cite.Citation
	// exact are the words that the check found. near are those most like the sentences that cite it.
	exact, near []lang.Span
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

// closestTo returns the sentence or row of the text that is most like some words, if they share at least so many of them.
func (q quotation) closestTo(words string, least int) []lang.Span {
	const longest = 400
	parts := q.sentencesAndRows()
	if len(parts) > 1 && (q.SQL != "" || q.StartLine == 1 && format.Named(q.Path).IsSeparated()) {
		parts = parts[1:] // the names of the columns
	}
	lines := make([]string, len(parts))
	for i, part := range parts {
		lines[i] = strings.ReplaceAll(q.Text[part.Start:part.End], "\n", " ")
	}
	i, shared := cite.MostLike(words, lines)
	if shared < least {
		return nil
	}
	if len(lines[i]) <= longest {
		return parts[i : i+1]
	}
	from, to := cite.Citation{}.KeyWords(lines[i], words, longest)
	return []lang.Span{{Start: parts[i].Start + from, End: parts[i].Start + to}}
}

// sentencesAndRows cuts the text at each sentence's end, and at each line's that is not in mid-sentence.
func (q quotation) sentencesAndRows() (parts []lang.Span) {
	lines := strings.Split(q.Text, "\n")
	start, end := 0, -1
	for i, line := range lines {
		end += 1 + len(line)
		if i+1 < len(lines) && runsOn(line, lines[i+1]) {
			continue
		}
		if strings.Contains(line, "|") {
			parts = append(parts, lang.Span{Start: start, End: end})
		} else {
			for sentence := range lang.Sentences(strings.ReplaceAll(q.Text[start:end], "\n", " ")) {
				parts = append(parts, trimmed(q.Text, lang.Span{Start: start + sentence.Start, End: start + sentence.End}))
			}
		}
		start = end + 1
	}
	return parts
}

// runsOn reports whether only the edge of a page seems to have ended a line.
func runsOn(line, next string) bool {
	const fullLine, fullColumn = 60, 40
	last, _ := utf8.DecodeLastRuneInString(line)
	first, _ := utf8.DecodeRuneInString(next)
	if strings.Contains(line+next, "|") || strings.HasSuffix(line, "  ") { // a row, or a break in Markdown
		return false
	}
	return len(line) >= fullColumn && unicode.IsLower(first) || len(line) >= fullLine && unicode.IsLetter(first) && !lang.IsStop(last)
}

// A stress is how strongly a byte of a quotation is highlighted.
type stress uint8

const (
	unstressed stress = iota
	nearStress
	exactStress
	// omitted is for markup that a viewer would not show.
	omitted
)

// stresses returns the stress of each byte of the text.
func (q quotation) stresses() []stress {
	all := make([]stress, len(q.Text))
	raise := func(words lang.Span, to stress) {
		for i := max(words.Start, 0); i < min(words.End, len(all)); i++ {
			all[i] = to
		}
	}
	for _, words := range q.near {
		raise(words, nearStress)
	}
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
