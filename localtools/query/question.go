// Package query takes a question apart: into keywords and their weights, the
// documents and places that it names, and the several things that it may ask.
// It reads no file and no index.
package query

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"docagent/internal/lang"
	"docagent/localtools/terms"
)

const (
	// maxTerms bounds the work for a question that is a whole pasted file.
	maxTerms = 400
	// partShare keeps one camelCase word or version from weighing as much as three words.
	partShare = 0.5
	// longWords is the length from which a question is more like a paragraph.
	longWords = 35

	figureWords = lang.AmountWords + " much many ratio rate total sum average amount viel viele cuanto cuanta cuantos cuantas combien"
)

// A Keyword is a term that the question is about.
type Keyword struct {
	Term string
	// Age says how many questions ago the term was used, if this one lacks it.
	Age int
	// The weights say how rare the term and its family are. [Question.Weigh] sets them.
	Weight, FamilyWeight float64
	// Passages counts those that hold a term of its family.
	Passages int

	// Word is the term as it was typed, folded.
	Word string
	// share is 1, or partShare if the question has the term only inside a word or a joined term.
	share float64
	// repeats counts its uses after the first, in a long question.
	repeats int
}

// A Question is a query taken apart. A keyword is known by its index in Keywords.
type Question struct {
	Names
	// Text is the question without its instructions.
	Text string
	// Words are the terms of Text, stop words too.
	Words    []string
	Keywords []Keyword
	// Pairs are the keywords that follow one another.
	Pairs [][2]int
	// WantsFigure says that it asks for a number, and WantsPicture that it asks about a picture.
	WantsFigure, WantsPicture bool

	// dependence is how many times its own weight a follow-up may take from earlier questions.
	dependence float64
	analyzer   *terms.Analyzer
	families   map[string][]int
	pairIndex  map[[2]int]int
}

// Parse takes apart what text asks, and ignores what it says about the form of the answer.
func Parse(text string) *Question {
	q := ParseVerbatim(withoutInstructions(text))
	q.WantsFigure = q.WantsFigure || q.Text != text && figureWords.HasAny(terms.Folded(text))
	return q
}

// ParseVerbatim is [Parse], but takes an instruction for a part of the question.
func ParseVerbatim(text string) *Question {
	q := &Question{
		Text: text, WantsFigure: figureWords.HasAny(terms.Folded(text)), WantsPicture: AsksAboutPicture(text),
		analyzer: terms.NewAnalyzer(), families: make(map[string][]int), pairIndex: make(map[[2]int]int),
	}
	var all []terms.Token
	for token := range q.analyzer.Tokens(text) {
		all = append(all, token)
		if len(all) == maxTerms {
			break
		}
	}
	q.Words = terms.WholeWords(all)
	previous, joinedUntil := -1, 0
	for _, token := range withoutStopWords(text, all) {
		known := len(q.Keywords)
		k := q.keyword(token.Term)
		if k < known && q.IsLong() {
			q.Keywords[k].repeats++
		}
		q.Keywords[k].Word = terms.Fold(text[token.Start:token.End])
		if token.Joined {
			q.Keywords[k].share, joinedUntil = 1, token.End
		}
		if token.Part {
			continue
		}
		if token.Start >= joinedUntil {
			q.Keywords[k].share = 1
		}
		q.addPair(previous, k)
		previous = k
	}
	return q
}

// IsLong reports whether the question is as wordy as a paragraph. Scripts without spaces have a term for each character.
func (q *Question) IsLong() bool {
	return len(q.Words) >= longWords && strings.Count(q.Text, " ") >= longWords/2
}

// withoutStopWords returns the tokens of text that say what it is about, or all if none does.
func withoutStopWords(text string, all []terms.Token) (kept []terms.Token) {
	isShouted := !strings.ContainsFunc(text, unicode.IsLower)
	initialsUntil := 0 // the letters of P&L mean nothing apart
	for _, token := range all {
		word := text[token.Start:token.End]
		isAcronym := !isShouted && len(word) > 1 && word != strings.ToLower(word) && word == strings.ToUpper(word) // IT, WHO
		if token.Start >= initialsUntil && (isAcronym || token.Joined || !lang.StopWords.Has(terms.Fold(word))) {
			kept = append(kept, token)
		}
		if token.Joined && strings.Contains(token.Term, "&") {
			initialsUntil = token.End
		}
	}
	if len(kept) == 0 {
		return all
	}
	return kept
}

// keyword returns the index of term among the keywords, adding it if it is new.
func (q *Question) keyword(term string) int {
	k := slices.IndexFunc(q.Keywords, func(k Keyword) bool { return k.Term == term })
	if k < 0 {
		k = len(q.Keywords)
		q.Keywords = append(q.Keywords, Keyword{Term: term, share: partShare})
		q.families[terms.Family(term)] = append(q.families[terms.Family(term)], k)
	}
	return k
}

// addPair takes -1 for no keyword.
func (q *Question) addPair(first, second int) {
	if _, known := q.Pair(first, second); !known && min(first, second) >= 0 && first != second {
		q.pairIndex[[2]int{first, second}] = len(q.Pairs)
		q.Pairs = append(q.Pairs, [2]int{first, second})
	}
}

// Pair returns the index in Pairs of two keywords, if the second follows the first.
func (q *Question) Pair(first, second int) (i int, ok bool) {
	i, ok = q.pairIndex[[2]int{first, second}]
	return i, ok
}

// FormsOf returns the keywords that are of term's family.
func (q *Question) FormsOf(term string) []int { return q.families[terms.Family(term)] }

// A Count says how many passages bear on a keyword.
type Count struct {
	// Term and Family count those that hold it, or any of its forms.
	Term, Family int
	// InDocumentsCalled counts all the passages of [Names.DocumentsCalled].
	InDocumentsCalled int
}

// Weigh works out how rare each keyword is among so many passages, and from
// that which documents are named.
func (q *Question) Weigh(counts []Count, passages int) {
	for i, count := range counts {
		k := &q.Keywords[i]
		k.Passages = count.Family
		share := k.share * math.Sqrt(float64(1+k.repeats)) // a paragraph repeats what it is about
		k.Weight, k.FamilyWeight = share*Rarity(count.Term, passages), share*Rarity(count.Family, passages)
	}
	q.settleNames(counts)
	q.limitEarlier()
}

// Rarity is BM25's inverse document frequency, in the form that stays positive.
func Rarity(holders, passages int) float64 {
	return math.Log(1 + (float64(passages-holders)+0.5)/(float64(holders)+0.5))
}

// Weights returns those of the keywords that some passage has.
func (q *Question) Weights() terms.Weights {
	weights := make(terms.Weights, len(q.Keywords))
	for _, k := range q.Keywords {
		if family := terms.Family(k.Term); k.Passages > 0 && k.FamilyWeight > 0 {
			weights[family] = max(weights[family], k.FamilyWeight)
		}
	}
	return weights
}

// ShareOf says how much of the question some keywords are, by weight.
func (q *Question) ShareOf(keywords []int) float64 {
	some, all := 0.0, math.SmallestNonzeroFloat64
	for _, k := range q.Keywords {
		all += k.FamilyWeight
	}
	for _, k := range keywords {
		some += q.Keywords[k].FamilyWeight
	}
	return some / all
}

// Matches returns the places in text that hold a keyword, in order and apart.
func (q *Question) Matches(text string) (spans []lang.Span) {
	analyzer := terms.NewAnalyzer()
	for _, k := range q.Keywords {
		analyzer.Seek(k.Term)
	}
	for token := range analyzer.Tokens(text) {
		last := len(spans) - 1
		switch {
		case !slices.ContainsFunc(q.FormsOf(token.Term), func(k int) bool { return q.Keywords[k].share > 0 }):
		case last >= 0 && token.Start <= spans[last].End:
			spans[last].End = max(spans[last].End, token.End)
		default:
			spans = append(spans, lang.Span{Start: token.Start, End: token.End})
		}
	}
	return spans
}
