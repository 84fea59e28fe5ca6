// Package rank turns a question into hits. Sources offer passages of the index
// as candidates, and stages score them. Both are listed in stages.go.
package rank

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"docagent/internal/lang"
	"docagent/localtools/index"
	"docagent/localtools/query"
	"docagent/localtools/terms"
)

// A Query says what to look for.
type Query struct {
	Text string
	// Earlier is what was asked before, oldest first, if Text may be a follow-up.
	Earlier []string
	// Limit is the most passages to return.
	Limit int
	// Exact looks for Text as it is written, ignoring only case.
	Exact bool
	// In is a subfolder or a document to keep to, as a clean path with slashes.
	In string
	// Period, if set, keeps to the documents and messages that are dated in it.
	Period lang.Period
	// PerDocument returns only the best passage of each document, and folds no twins.
	PerDocument bool
	// ForExcerpts gives each hit the size of its document, and the first ones the text around them.
	ForExcerpts bool
	// Explain has each hit say how it came by its score.
	Explain bool
	// Without is one of [Rules], which is switched off to measure what it is worth.
	Without string
	// Compare, if set, lets passages be found by their meaning too.
	Compare Comparer

	// isPart marks the search for one of several questions, which is not taken apart again.
	isPart bool
	// closeness is what Compare says of Text, and closenessToParts what it says of each question in it.
	closeness        map[index.Key]float32
	closenessToParts []map[index.Key]float32
	// lacksMeaning marks a search for which Compare had nothing to say.
	lacksMeaning bool
}

// Search finds the best hits in all the parts. Words weigh by how rare they are
// in the whole.
func Search(ctx context.Context, parts []index.Part, q Query) (found Found, err error) {
	parts = index.During(parts, q.Period)
	if err := q.compareMeaning(ctx, parts); err != nil {
		return Found{}, err
	}
	analyzer := analyzers.Get().(*terms.Analyzer)
	defer analyzers.Put(analyzer)
	err = index.Read(ctx, parts, q.In, func(corpus index.Corpus) error {
		s, err := run(ctx, corpus, q, analyzer)
		if err == nil {
			found, err = s.found(ctx)
		}
		return err
	})
	return found, err
}

// A search is one question on its way through the sources and the stages.
type search struct {
	Query
	corpus   index.Corpus
	question *query.Question
	// isLiteral is also true of a query without words, such as "=>", as only a literal search can find that.
	isLiteral bool
	stages    []stage
	applied   map[string]bool

	// passages and skipped count the corpus's passages and unreadable files.
	passages, skipped int
	withUnreadScans   []string
	hasDates          bool
	totals            index.Totals
	// places are those that the question names, and placeDocuments where they were looked for, the likeliest first.
	places         []query.Place
	placeDocuments []string
	// leastCoverage is a floor for [Found.Coverage], which a question's parts may set.
	leastCoverage float64

	analysis
	statistics
	// candidates are those that a source has offered, best first.
	candidates []*candidate
}

// run ranks the candidates again after each source, so that the next one can build on the best so far.
func run(ctx context.Context, corpus index.Corpus, q Query, analyzer *terms.Analyzer) (*search, error) {
	s := &search{Query: q, corpus: corpus, applied: make(map[string]bool), analysis: newAnalysis(analyzer)}
	if err := s.readQuestion(ctx); err != nil {
		return nil, err
	}
	if min(s.Limit, s.passages) <= 0 || strings.TrimSpace(s.Text) == "" {
		return s, nil
	}
	from := sources()
	s.stages = slices.DeleteFunc(stages(), func(st stage) bool { return st.name == s.Without })
	if s.isLiteral {
		from, s.stages = literalSources(), literalStages()
	}
	for _, source := range from {
		if source.name == s.Without {
			continue
		}
		offered, err := source.find(ctx, s)
		if err != nil {
			return nil, err
		}
		if len(offered) > 0 {
			s.applied[source.name] = true
			s.admit(source.name, offered)
			s.rank()
		}
	}
	// A passage that was offered, but that no stage has a reason for, is no hit.
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c.score == 0 })
	return s, nil
}

// readQuestion takes the question apart, and weighs its keywords in the corpus.
func (s *search) readQuestion(ctx context.Context) error {
	parse := query.Parse
	if s.Without == instructionsRule {
		parse = query.ParseVerbatim
	}
	q := parse(s.Text)
	s.question, s.isLiteral = q, s.Exact || len(q.Keywords) == 0
	var asked []query.Keyword
	var findingNames sync.WaitGroup
	if !s.isLiteral {
		q.Follow(s.Earlier)
		asked = slices.Clone(q.Keywords)
		if s.Without != namesRule {
			// In a large folder this takes as long as to count the keywords, and it may add some.
			findingNames.Go(func() { q.FindNames(s.corpus.Documents()) })
		}
	}
	type census struct {
		passages, skipped int
		counts            []query.Count
	}
	each, err := index.Gather(ctx, s.corpus, func(r *index.Reader) (c census, err error) {
		c.passages, c.skipped = r.Size()
		s.hasDates = s.hasDates || r.HasDates()
		if c.skipped > 0 {
			paths, err := r.WithUnreadScans()
			if err != nil {
				return c, err
			}
			s.withUnreadScans = append(s.withUnreadScans, paths...)
		}
		if s.isLiteral {
			return c, nil
		}
		c.counts, err = countAll(r, asked)
		findingNames.Wait()
		added, addedErr := countAll(r, q.Keywords[len(asked):])
		c.counts, err = append(c.counts, added...), cmp.Or(err, addedErr)
		for k := 0; k < len(c.counts) && err == nil; k++ {
			c.counts[k].InDocumentsCalled, err = r.PassagesIn(q.DocumentsCalled(k))
		}
		return c, err
	})
	findingNames.Wait()
	counts := make([]query.Count, len(q.Keywords))
	for _, part := range each {
		s.passages, s.skipped = s.passages+part.passages, s.skipped+part.skipped
		for k, count := range part.counts {
			counts[k].Term += count.Term
			counts[k].Family += count.Family
			counts[k].InDocumentsCalled += count.InDocumentsCalled
		}
	}
	if !s.isLiteral {
		s.applied[instructionsRule], s.applied[namesRule] = q.Text != s.Text, len(q.InPath)+len(q.Spelled) > 0
		q.Weigh(counts, s.passages)
	}
	return err
}

func countAll(r *index.Reader, keywords []query.Keyword) (counts []query.Count, err error) {
	counts = make([]query.Count, len(keywords))
	for k := 0; k < len(counts) && err == nil; k++ {
		counts[k], err = r.Count(keywords[k].Term)
	}
	return counts, err
}

// admit adds those of a source's candidates that no other has offered.
func (s *search) admit(source string, offered []*candidate) {
	for _, c := range offered {
		if c.group == nil {
			c.group = s.groupFor(c, s.candidates)
		}
		if len(c.sources) == 0 {
			s.candidates = append(s.candidates, c)
		}
		if !slices.Contains(c.sources, source) {
			c.sources = append(c.sources, source)
		}
	}
}

// rank scores the candidates afresh, and sorts them. Nothing else changes a score.
func (s *search) rank() {
	s.measure()
	for _, c := range s.candidates {
		c.score, c.gains, c.isNewest = 0, nil, false
	}
	isSorted := false
	sort := func() {
		if !isSorted {
			slices.SortFunc(s.candidates, byScore)
			isSorted = true
		}
	}
	for _, stage := range s.stages {
		changed := false
		set := func(c *candidate, score float64) {
			if s.Explain && score != c.score {
				c.gains = append(c.gains, Gain{stage.name, score - c.score})
			}
			c.score, changed = score, changed || score != c.score
		}
		switch {
		case stage.adds != nil:
			for _, c := range s.candidates {
				set(c, c.score+stage.adds(s, c))
			}
		case stage.multiplies != nil:
			for _, c := range s.candidates {
				set(c, c.score*stage.multiplies(s, c))
			}
		default:
			sort()
			for _, move := range stage.moves(s) {
				set(move.candidate, move.score)
			}
		}
		if changed {
			s.applied[stage.name], isSorted = true, false
		}
	}
	sort()
}

func byScore(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Number-b.Number)
}

// best returns the first of the candidates, of which there must be one.
func (s *search) best() *candidate { return s.candidates[0] }
