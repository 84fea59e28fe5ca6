package index

import (
	"cmp"
	"context"
	"slices"
)

const (
	// companionShare is how much of the best score a hit gets that is there for
	// what the best one leaves open.
	companionShare = 0.8
	// leastRest is the least share of the question, by weight, that counts as an item of a list.
	leastRest = 0.15
	// maxItems is how many hits a list in a question can add.
	maxItems = 3
	// itemShare is the least share of the best score at which a passage is still about the same matter.
	itemShare = 0.3
)

// A search is a question whose first candidates have been found.
type search struct {
	*question
	query      Query
	parts      []Part
	candidates []*candidate
}

// refine ranks the candidates, and adds the passages that the question's words
// alone may not find: those at a place that it names, or else a second step.
func (s *search) refine(ctx context.Context) error {
	s.rank()
	if len(s.places) > 0 && s.query.Limit > 0 {
		documents := s.likelyDocuments()
		if err := s.admit(ctx, func(v view, part Part) ([]*candidate, error) { return v.findPlaces(s.question, part, documents) }); err != nil {
			return err
		}
		if s.rank(); s.liftPlaces(documents) {
			return nil
		}
	}
	s.liftSpelled()
	s.liftOtherNames()
	s.liftMention()
	if len(s.candidates) == 0 || s.query.Limit < 2 {
		return nil
	}
	best := s.candidates[0]
	lacking := s.lackedBy(best, nil)
	if s.shareOf(lacking) == 0 {
		return nil
	}
	if s.hasList() {
		s.liftItems(lacking)
	}
	leads := s.leadsIn(best)
	if len(leads) == 0 {
		return nil
	}
	err := s.admit(ctx, func(v view, part Part) ([]*candidate, error) { return v.findLeads(part.within(s.query), leads) })
	s.liftSecondStep(leads, lacking)
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c.isLedTo && c.Score == 0 })
	return err
}

func (s *search) rank() {
	rank(s.question, s.candidates, s.passages)
	slices.SortFunc(s.candidates, byScore)
}

// admit adds what find returns from each part to the candidates.
func (s *search) admit(ctx context.Context, find func(view, Part) ([]*candidate, error)) error {
	list := newShortlist(s.question, s.query)
	for _, part := range s.parts {
		var found []*candidate
		err := part.Index.view(ctx, part, func(v view) (err error) {
			if found, err = find(v, part); err == nil && s.query.Sizes {
				err = v.measure(found)
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, c := range found {
			c.Path, c.prefixBytes = part.Prefix+c.Path, len(part.Prefix)
			if i := slices.IndexFunc(s.candidates, func(old *candidate) bool { return old.Path == c.Path && old.id&lastPlace == c.id&lastPlace }); i >= 0 {
				s.candidates[i].place, s.candidates[i].isLedTo = cmp.Or(c.place, s.candidates[i].place), c.isLedTo
				continue
			}
			c.group = int64(-1 - len(s.candidates)) // one of its own
			if i := slices.IndexFunc(s.candidates, func(old *candidate) bool { return old.Path == c.Path }); i >= 0 && s.query.PerDocument {
				c.group = s.candidates[i].group
			}
			list.analyze(c)
			s.candidates = append(s.candidates, c)
		}
	}
	return nil
}

// lackedBy returns those of the keywords that c lacks. Nil stands for all.
func (q *question) lackedBy(c *candidate, keywords []int) (lacking []int) {
	e := q.evidenceOf(c)
	e.count(q, c.body, 1)
	e.count(q, c.around, 1)
	for i, k := range q.keywords {
		if e.forms[i] == 0 && k.passages > 0 && !slices.Contains(q.named[c.Path], i) && (keywords == nil || slices.Contains(keywords, i)) {
			lacking = append(lacking, i)
		}
	}
	return lacking
}

// shareOf says how much of the question the keywords are, by weight.
func (q *question) shareOf(keywords []int) float64 {
	var some, all float64
	for i, k := range q.keywords {
		if all += k.familyWeight; slices.Contains(keywords, i) {
			some += k.familyWeight
		}
	}
	if all == 0 {
		return 0
	}
	return some / all
}

func (q *question) hasList() bool {
	return hasListed(" and or versus vs und oder y et ", plainWords(q.text))
}

// liftItems raises a passage for each item of a list, such as "the price, the
// weight and the warranty", that the passages raised before it lack.
func (s *search) liftItems(lacking []int) {
	best := s.candidates[0]
	var items []*candidate
	for range maxItems {
		open := s.shareOf(lacking)
		var item *candidate
		var most float64
		for _, c := range s.candidates[1:] {
			if open < leastRest || c.Score < itemShare*best.Score {
				break
			}
			if gain := open - s.shareOf(s.lackedBy(c, lacking)); gain >= leastRest && gain*c.Score > most {
				item, most = c, gain*c.Score
			}
		}
		if item == nil {
			break
		}
		items, lacking = append(items, item), s.lackedBy(item, lacking)
	}
	s.keepUp(items...)
}

// liftSpelled puts first the best passage of each file whose name the question gives in full.
func (s *search) liftSpelled() {
	if len(s.spelled) == 0 || len(s.spelled) > maxPlaces {
		return
	}
	for _, path := range s.spelled {
		if i := slices.IndexFunc(s.candidates, func(c *candidate) bool { return c.Path == path }); i > 0 {
			s.candidates[i].Score = above(s.candidates[0].Score, s.candidates[i])
		}
	}
	slices.SortFunc(s.candidates, byScore)
}

// liftOtherNames keeps a hit for each of "Nike and Adobe", or of "Nike in 2021 and 2022".
func (s *search) liftOtherNames() {
	var firsts []*candidate
	for _, c := range s.candidates {
		_, named := s.named[c.Path]
		if named && len(firsts) <= maxItems && !slices.ContainsFunc(firsts, func(first *candidate) bool { return slices.Equal(s.inPath[first.Path], s.inPath[c.Path]) }) {
			firsts = append(firsts, c)
		}
	}
	if len(firsts) > 1 {
		s.keepUp(firsts...)
	}
}

// liftMention keeps a hit for another document that has the name and most of the
// question, such as the letter that amends a named contract.
func (s *search) liftMention() {
	const mostLacking = 1.0 / 3
	if len(s.candidates) == 0 || len(s.named[s.candidates[0].Path]) == 0 {
		return
	}
	best := s.candidates[0]
	names := s.named[best.Path]
	for _, c := range s.candidates {
		if c.Score < itemShare*best.Score {
			return
		}
		// A document with the name in its path is one of a series, among which the question has chosen.
		if _, named := s.named[c.Path]; named || slices.ContainsFunc(names, func(k int) bool { return slices.Contains(s.inPath[c.Path], k) }) {
			continue
		}
		lacking := s.lackedBy(c, nil)
		hasName := slices.ContainsFunc(names, func(k int) bool {
			return s.keywords[k].passages > 0 && !isYear(s.keywords[k].term) && !slices.Contains(lacking, k)
		})
		if hasName && s.shareOf(lacking) <= mostLacking {
			s.keepUp(c)
			return
		}
	}
}

// keepUp raises candidates to a place among the first, even if many others score alike.
func (s *search) keepUp(companions ...*candidate) {
	const place = 3
	least := companionShare * s.candidates[0].Score
	if len(s.candidates) > place {
		least = max(least, (s.candidates[place-1].Score+s.candidates[place].Score)/2)
	}
	for _, c := range companions {
		c.Score = max(c.Score, least)
	}
	slices.SortFunc(s.candidates, byScore)
}

// above gives c a score a little over best, and keeps the order among those so raised.
func above(best float64, c *candidate) float64 { return 1.01*max(best, 1) + c.Score/4 }
