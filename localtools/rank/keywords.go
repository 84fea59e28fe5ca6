package rank

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"docagent/localtools/index"
	"docagent/localtools/query"
)

const (
	// shortlistGroups is how many different hits the stages get to choose from.
	shortlistGroups = 100
	// maxCopies bounds the reading in a folder that is full of copies.
	maxCopies = 30
	// passagesPerDocument leaves room for others when documents are wanted.
	passagesPerDocument = 4
	// maxSoughtTerms is how many of the rarest keywords pick the shortlist.
	maxSoughtTerms = 32
	// smallIndex is the number of passages up to which no word is costly.
	smallIndex = 2000
)

// A shortlist collects candidates until there are enough different ones.
type shortlist struct {
	candidates []*candidate
	groups     map[*group]bool
	// totals counts all that matched, on the list or not.
	totals index.Totals
}

func (s *search) shortlistSize() int { return max(shortlistGroups, min(s.Limit, s.passages)) }

// enlist adds c to the list, and reports whether that is full.
func (s *search) enlist(list *shortlist, c *candidate) (full bool) {
	if list.groups == nil {
		list.groups = make(map[*group]bool)
	}
	c.group = s.groupFor(c, list.candidates)
	list.candidates, list.groups[c.group] = append(list.candidates, c), true
	return len(list.groups) > s.shortlistSize() || len(list.candidates) >= s.shortlistSize()*maxCopies
}

// gatherShortlists has fill make a shortlist for each part of the corpus, and
// makes one of them all, so that twins meet across parts.
func (s *search) gatherShortlists(ctx context.Context, fill func(*index.Reader) (shortlist, error)) ([]*candidate, error) {
	lists, err := index.Gather(ctx, s.corpus, fill)
	trial := *s
	trial.candidates = nil
	for _, list := range lists {
		s.totals, trial.candidates = s.totals.Plus(list.totals), append(trial.candidates, list.candidates...)
	}
	if len(lists) < 2 || len(trial.candidates) == 0 {
		return trial.candidates, err
	}
	trial.rank()
	for _, c := range trial.candidates {
		c.group = nil
	}
	var merged shortlist
	for _, c := range trial.candidates {
		if s.enlist(&merged, c) {
			break
		}
	}
	return merged.candidates, err
}

func findKeywords(ctx context.Context, s *search) ([]*candidate, error) {
	return s.gatherShortlists(ctx, func(r *index.Reader) (list shortlist, err error) {
		sought, complete := s.soughtTerms(r.IsNarrowed())
		// Named documents get up to half of the list before the others have their turn.
		ids, totals, err := r.WithAnyOf(sought, slices.Collect(maps.Keys(s.question.Named)), shortlistGroups/2)
		list.totals, list.totals.AtLeast = totals, !complete && len(ids) > 0
		if s.PerDocument {
			inDocument := make(map[int64]int)
			ids = slices.DeleteFunc(ids, func(id index.ID) bool {
				inDocument[id.Document()]++
				return inDocument[id.Document()] > passagesPerDocument
			})
		}
		for len(ids) > 0 && err == nil {
			// The list needs at least so many more.
			next := ids[:min(len(ids), s.shortlistSize()+1-len(list.groups))]
			var records []index.Record
			records, err = r.LoadAll(next)
			s.analyze(records...)
			for _, record := range records {
				if s.enlist(&list, s.candidateOf(record)) {
					return list, err
				}
			}
			ids, err = ids[len(next):], cmp.Or(err, ctx.Err())
		}
		return list, err
	})
}

// soughtTerms returns the keywords that are worth looking up. A common one costs
// much and decides little, so it is left to the stages if rarer ones match enough.
func (s *search) soughtTerms(isNarrowed bool) (sought []string, complete bool) {
	keywords := slices.Clone(s.question.Keywords)
	slices.SortStableFunc(keywords, func(a, b query.Keyword) int { return a.Passages - b.Passages })
	matches := 0
	for _, k := range keywords {
		common := k.Passages > max(s.passages/4, smallIndex)
		enough := matches > s.shortlistSize() && !isNarrowed // they may all lie elsewhere
		if common && enough || len(sought) == maxSoughtTerms {
			return sought, false
		}
		if k.Passages > 0 && k.FamilyWeight > 0 {
			sought, matches = append(sought, k.Term), matches+k.Passages
		}
	}
	return sought, true
}

func findLiteral(ctx context.Context, s *search) ([]*candidate, error) {
	return s.gatherShortlists(ctx, func(r *index.Reader) (list shortlist, err error) {
		list.totals, err = r.WithText(ctx, strings.TrimSpace(s.Text), s.shortlistSize()*maxCopies, s.PerDocument, func(record index.Record, occurrences int) bool {
			c := s.candidateOf(record)
			c.occurrences = occurrences
			return !s.enlist(&list, c)
		})
		return list, err
	})
}

func literalPoints(_ *search, c *candidate) float64 { return 1 + math.Log(float64(c.occurrences)) }
