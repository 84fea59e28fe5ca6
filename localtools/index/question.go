package index

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// maxQuestionTerms bounds the work for a question that is a whole pasted file.
	maxQuestionTerms = 400
	// familyLetters is how much of a word is likely to survive a change of its
	// ending, in the languages that the English stemmer knows nothing of.
	familyLetters = 5
	// partShare keeps one camelCase word or version from weighing as much as three words.
	partShare = 0.5
)

// stopWords frame a question and say nothing of its subject. Common words of
// other languages weigh little anyway, but their question words are rare in
// documents, and so would weigh much.
const stopWords = " a about an and any are as at be been being but by can could did do does for from had has have how i if in" +
	" into is it its me my no not of on or our s should such that the their then there these they this to was we were" +
	" what when where which who whom whose why will with would you your" +
	" wer wen wem wessen wie wo wann warum wieso welche welcher welches welchem welchen" + // German
	" que cual cuales quien quienes cuando donde como cuanto cuanta cuantos cuantas" + // Spanish
	" qual quais quem quando onde quantos quale quali quanti perche" + // Portuguese, Italian
	" qui quoi quel quelle quels quelles quand combien pourquoi" + // French
	" что кто где когда как почему сколько какои какая какие" + // Russian
	" 什么 什 么 哪 哪个 哪些 哪里 哪一 谁 吗 多少 怎么 如何 为什 何 "

// A keyword is a term that the question is about.
type keyword struct {
	term string
	// word is the term as it was typed, folded.
	word string
	// age says how many questions ago the term was used, if this one lacks it.
	age int
	// share is 1, or partShare if the question has the term only inside a word or a joined term.
	share float64
	// The weights say how rare the term and its family are in the index.
	weight, familyWeight float64
	passages             int // how many hold a term of its family
}

// A question is a query taken apart.
type question struct {
	naming
	text string // without instructions
	// leaning is set for a follow-up; see measureLeaning.
	leaning     float64
	wantsFigure bool
	places      []place
	analyzer    *analyzer
	words       []string // stop words too
	keywords    []keyword
	// families finds keywords, as places in that list, by their family.
	families map[string][]int
	// pairs numbers the keywords that follow one another.
	pairs map[[2]int]int
	// passages is the size of the corpus in which the keywords were weighed.
	passages int
}

func parseQuestion(text string) *question {
	wantsFigure := asksForFigure(text)
	text = withoutInstructions(text)
	q := &question{wantsFigure: wantsFigure, text: text, analyzer: newAnalyzer(), families: make(map[string][]int), pairs: make(map[[2]int]int)}
	shouted := !strings.ContainsFunc(text, unicode.IsLower)
	var all, telling []token
	initialsUntil := 0
	for token := range q.analyzer.tokens(text) {
		word := text[token.start:token.end]
		acronym := !shouted && len(word) > 1 && word != strings.ToLower(word) && word == strings.ToUpper(word) // IT, WHO
		// The letters of P&L mean nothing apart.
		if token.start >= initialsUntil && (acronym || token.joined || !isListed(stopWords, fold(word))) {
			telling = append(telling, token)
		}
		if token.joined && strings.Contains(token.term, "&") {
			initialsUntil = token.end
		}
		if all = append(all, token); len(all) == maxQuestionTerms {
			break
		}
	}
	if len(telling) == 0 {
		telling = all
	}
	q.words = wholeWords(all)
	previous, joinedUntil := -1, 0
	for _, token := range telling {
		k := q.keyword(token.term)
		q.keywords[k].word = fold(text[token.start:token.end])
		if token.joined {
			q.keywords[k].share, joinedUntil = 1, token.end
		}
		if token.part {
			continue
		}
		if token.start >= joinedUntil {
			q.keywords[k].share = 1
		}
		pair := [2]int{previous, k}
		if _, known := q.pairs[pair]; !known && previous >= 0 && previous != k {
			q.pairs[pair] = len(q.pairs)
		}
		previous = k
	}
	return q
}

// keyword returns the place of term among the keywords, adding it if it is new.
func (q *question) keyword(term string) int {
	k := slices.IndexFunc(q.keywords, func(k keyword) bool { return k.term == term })
	if k < 0 {
		k = len(q.keywords)
		q.keywords = append(q.keywords, keyword{term: term, share: partShare})
		q.families[familyOf(term)] = append(q.families[familyOf(term)], k)
	}
	return k
}

// familyOf gives what the forms of a word have in common: its first letters.
// A short word, a number or a code is a family of its own.
func familyOf(term string) string {
	family, _ := cutFamily(term)
	return family
}

func cutFamily(term string) (family string, open bool) {
	if len(term) < familyLetters || strings.ContainsAny(term, "0123456789") {
		return term, false
	}
	letters := 0
	for i := range term {
		if letters++; letters > familyLetters {
			return term[:i], true
		}
	}
	return term, letters == familyLetters
}

// phrase finds term in FTS5. A term holds no quote to escape.
func phrase(term string) string {
	return `"` + term + `"`
}

// familyPhrase finds the whole family of term in FTS5.
func familyPhrase(term string) string {
	if family, open := cutFamily(term); open {
		return phrase(family) + "*"
	}
	return phrase(term)
}
