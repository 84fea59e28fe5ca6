package rank

import (
	"hash/maphash"
	"runtime"
	"slices"
	"strings"
	"sync"

	"docagent/internal/lang"
	"docagent/localtools/index"
	"docagent/localtools/query"
	"docagent/localtools/terms"
)

const (
	// pairGap is how many words apart a pair may stand, which allows an "of" between them.
	pairGap = 2
	// labelWords is the most words that a row's label has.
	labelWords = 6
)

// A candidate is a passage that may become a hit.
type candidate struct {
	index.Record
	*wording
	// setting is the passage's path, headings and margins, and inSetting what that has of the question.
	setting   []terms.Token
	inSetting tally
	// titles are the words of each name that its document goes by.
	titles [][]string
	group  *group

	// sources names those that offered it. The next fields are their notes.
	sources []string
	place   query.Place
	// linkedBy are the names in the best candidate that led to it.
	linkedBy [][]string
	// part numbers, from 1, the first of the question's parts that it answers best.
	part        int
	occurrences int
	// nearness is 1 for the passage that is nearest in meaning, and 0 for all but the nearest few.
	nearness float64

	// points is what each keyword earns it.
	points   []float64
	score    float64
	isNewest bool
	gains    []Gain
}

// A wording is a passage's text, analyzed. Copies share one.
type wording struct {
	words []string
	// tokens counts the terms of the text, and figures the numbers among them.
	tokens, figures int
	// inText and inLabels are what it has of the question: anywhere, and as the labels of rows.
	inText, inLabels tally
	// shingles are those of [search.shinglesOf], once they have been needed.
	shingles []uint64
}

// A tally counts how often a text has each keyword, any form of it, and each pair.
type tally struct{ terms, forms, pairs []float64 }

// analysis remembers what a search has read, so that nothing is analyzed twice.
type analysis struct {
	analyzer *terms.Analyzer
	seed     maphash.Seed
	known    map[address]*candidate
	wordings map[string]*wording
	// documents holds the group of each document, if documents are wanted.
	documents map[string]*group
}

// analyzers pass from one search to the next, which then stems few words afresh.
var analyzers = sync.Pool{New: func() any { return terms.NewAnalyzer() }}

type address struct {
	path   string
	number int
}

func newAnalysis(analyzer *terms.Analyzer) analysis {
	return analysis{analyzer, maphash.MakeSeed(), make(map[address]*candidate), make(map[string]*wording), make(map[string]*group)}
}

// candidateOf returns the same candidate for a passage, whichever source asks.
func (s *search) candidateOf(record index.Record) *candidate {
	at := address{record.Path, record.Number}
	if c, ok := s.known[at]; ok {
		return c
	}
	s.analyze(record)
	c := &candidate{Record: record, wording: s.wordings[record.Content()], setting: s.tokens(record.Setting())}
	c.inSetting = s.count(c.setting)
	for _, title := range record.DocumentTitles() {
		title, _, _ = strings.Cut(title, " (") // people write "Mercury" for "Mercury (planet)"
		c.titles = append(c.titles, terms.WholeWords(s.tokens(title)))
	}
	s.known[at] = c
	return c
}

func (s *search) tokens(text string) []terms.Token {
	return slices.AppendSeq(make([]terms.Token, 0, len(text)/5), s.analyzer.Tokens(text))
}

// analyze gives a wording to each of the passages' texts that has none. Many are shared among the cores.
func (s *search) analyze(records ...index.Record) {
	const leastShare = 32
	var fresh []*index.Record
	for i := range records {
		if text := records[i].Content(); s.wordings[text] == nil {
			s.wordings[text], fresh = new(wording), append(fresh, &records[i])
		}
	}
	analyzeWith := func(analyzer *terms.Analyzer, share []*index.Record) {
		var tokens []terms.Token
		for _, record := range share {
			text := record.Content()
			tokens = slices.AppendSeq(tokens[:0], analyzer.Tokens(blankMarks(text)))
			*s.wordings[text] = s.wordingOf(record, tokens)
		}
	}
	size := min(len(fresh), max(leastShare, len(fresh)/runtime.GOMAXPROCS(0)+1))
	var others sync.WaitGroup
	for share := range slices.Chunk(fresh[size:], max(size, 1)) {
		others.Go(func() {
			analyzer := analyzers.Get().(*terms.Analyzer)
			defer analyzers.Put(analyzer)
			analyzeWith(analyzer, share)
		})
	}
	analyzeWith(s.analyzer, fresh[:size])
	others.Wait()
}

func (s *search) wordingOf(record *index.Record, tokens []terms.Token) wording {
	w := wording{words: terms.WholeWords(tokens), tokens: len(tokens)}
	for _, token := range tokens {
		if isFigure(token) {
			w.figures++
		}
	}
	var labels []terms.Token
	if s.question.WantsFigure {
		labels = rowLabels(record.Text, tokens)
	}
	w.inText, w.inLabels = s.count(tokens), s.count(labels)
	return w
}

func (s *search) count(tokens []terms.Token) tally {
	q, keywords := s.question, len(s.question.Keywords)
	counts := make([]float64, 2*keywords+len(q.Pairs))
	t := tally{counts[:keywords], counts[keywords : 2*keywords], counts[2*keywords:]}
	type sighting struct{ keyword, word int }
	var seen []sighting
	word := 0
	for _, token := range tokens {
		if !token.Part {
			word++
		}
		for _, k := range q.FormsOf(token.Term) {
			t.forms[k]++
			if token.Term == q.Keywords[k].Term {
				t.terms[k]++
			}
			for i := len(seen) - 1; i >= 0 && word-seen[i].word <= pairGap; i-- {
				if pair, ok := q.Pair(seen[i].keyword, k); ok && seen[i].word < word {
					t.pairs[pair]++
				}
			}
			seen = append(seen, sighting{k, word})
		}
	}
	return t
}

func isFigure(t terms.Token) bool { return lang.IsDigit(t.Term[0]) }

// rowLabels returns the tokens of the short lines that end in a figure, as in a table or a form.
func rowLabels(text string, tokens []terms.Token) (labels []terms.Token) {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		n, words := 0, 0
		for ; n < len(tokens) && tokens[n].Start < end; n++ {
			if !tokens[n].Part && !isFigure(tokens[n]) {
				words++
			}
		}
		if n > 0 && words <= labelWords && isFigure(tokens[n-1]) {
			labels = append(labels, tokens[:n]...)
		}
		tokens = tokens[n:]
	}
	return labels
}

// has reports whether c has a form of a keyword, or is in a document that the keyword names.
func (s *search) has(c *candidate, keyword int) bool {
	return c.inText.forms[keyword] > 0 || c.inSetting.forms[keyword] > 0 || slices.Contains(s.question.Named[c.Path], keyword)
}

// lackedBy returns the keywords that some passage has, but none of the candidates.
// A passage at a place that the question names lacks nothing, whatever its words.
func (s *search) lackedBy(candidates ...*candidate) (lacking []int) {
	for i, k := range s.question.Keywords {
		if k.Passages > 0 && !slices.ContainsFunc(candidates, func(c *candidate) bool { return c.isAtPlace() || s.has(c, i) }) {
			lacking = append(lacking, i)
		}
	}
	return lacking
}

// openShare says how much of the question the candidates lack between them.
func (s *search) openShare(candidates ...*candidate) float64 {
	return s.question.ShareOf(s.lackedBy(candidates...))
}

func (s *search) isNamed(c *candidate) bool {
	_, named := s.question.Named[c.Path]
	return named
}

// containsRun reports whether run, which must have words, is found in words.
func containsRun(words, run []string) bool {
	for i := 0; len(run) > 0 && i+len(run) <= len(words); i++ {
		if words[i] == run[0] && slices.Equal(words[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
