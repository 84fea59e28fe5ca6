package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxKeywords bounds the work for a question that is a whole pasted page.
	maxKeywords = 128
	// rootLetters is how much of a word is likely to survive its ending, in
	// languages that the English stemmer knows nothing of.
	rootLetters = 5
)

// stopWords frame a question and say nothing of its subject.
const stopWords = " a about an and any are as at be been being but by can could did do does for from had has have how i if in" +
	" into is it its me my no not of on or our s should such that the their then there these they this to was we were" +
	" what when where which who whom whose why will with would you your "

// A keyword is a term of the question.
type keyword struct {
	term string
	// root begins the terms that count as forms of this one. It may be empty.
	root string
	// The weights say how rare the term and its root are in the index.
	weight, rootWeight float64
	passages           int // how many hold the term or, if it has one, the root
}

// A question is a query taken apart.
type question struct {
	analyzer *analyzer
	keywords []keyword
	// pairs are the keywords that follow one another, by their places in keywords.
	pairs [][2]int
	terms []string // stop words too
}

func parseQuestion(text string) *question {
	q := &question{analyzer: newAnalyzer()}
	shouted := !strings.ContainsFunc(text, unicode.IsLower)
	var telling []string
	for token := range q.analyzer.tokens(text) {
		word := text[token.start:token.end]
		acronym := !shouted && len(word) > 1 && word == strings.ToUpper(word) // IT, WHO
		if acronym || !strings.Contains(stopWords, " "+strings.ToLower(word)+" ") {
			telling = append(telling, token.term)
		}
		if q.terms = append(q.terms, token.term); len(q.terms) == 8*maxKeywords {
			break
		}
	}
	if len(telling) == 0 {
		telling = q.terms
	}
	previous := -1
	for _, term := range telling {
		i := slices.IndexFunc(q.keywords, func(k keyword) bool { return k.term == term })
		if i < 0 {
			if i = len(q.keywords); i == maxKeywords {
				break
			}
			q.keywords = append(q.keywords, keyword{term: term, root: rootOf(term)})
		}
		if pair := [2]int{previous, i}; previous >= 0 && previous != i && !slices.Contains(q.pairs, pair) {
			q.pairs = append(q.pairs, pair)
		}
		previous = i
	}
	return q
}

func rootOf(term string) string {
	if utf8.RuneCountInString(term) < rootLetters || strings.ContainsFunc(term, unicode.IsDigit) {
		return ""
	}
	return string([]rune(term)[:rootLetters])
}

func (k keyword) matches(term string) bool {
	return term == k.term || k.root != "" && strings.HasPrefix(term, k.root)
}

// expression finds the keyword's forms in FTS5. A term holds no quote to escape.
func (k keyword) expression() string {
	if k.root != "" {
		return `"` + k.root + `"*`
	}
	return `"` + k.term + `"`
}
