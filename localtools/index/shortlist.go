package index

import (
	"hash/maphash"
	"slices"
)

const (
	// shortlistGroups is how many different hits rank gets to choose from.
	shortlistGroups = 100
	// maxCopies bounds the reading in a folder that is full of copies.
	maxCopies = 30
	// passagesPerDocument leaves room for others when documents are wanted.
	passagesPerDocument = 4
	// twinSlack is the share of their pairs of words in which twins may differ.
	twinSlack = 0.1
)

// A candidate is a passage that may become a hit.
type candidate struct {
	record
	wording
	id int64
	// group is shared by twins, which have the same or nearly the same text, or
	// by the passages of one document if documents are wanted.
	group int64
	// around is the passage's setting, analyzed.
	around []token
	// holds says which keywords are in the passage or around it.
	holds []bool
	// place is where the passage is, if the question names that.
	place place
	// isLedTo says that the passage has a name that the best hit gives.
	isLedTo bool
}

// wording is a passage's text, analyzed.
type wording struct {
	body  []token
	words []string
	// figures counts the numbers in body.
	figures int
	// shingles are the sorted hashes of each pair of neighbouring words.
	shingles []uint64
}

// A shortlist collects candidates until there are enough different ones.
type shortlist struct {
	question    *question
	perDocument bool
	size        int // in groups

	candidates []*candidate
	founders   []*candidate // the first of each group of twins
	members    map[member]bool
	inDocument map[int64]int
	wordings   map[string]wording // so that a copy costs next to nothing
	seed       maphash.Seed
}

type member struct{ group, document int64 }

func newShortlist(q *question, query Query) *shortlist {
	return &shortlist{
		question: q, perDocument: query.PerDocument, size: max(shortlistGroups, query.Limit),
		members: make(map[member]bool), inDocument: make(map[int64]int),
		wordings: make(map[string]wording), seed: maphash.MakeSeed(),
	}
}

// capacity is the most candidates that the list takes.
func (s *shortlist) capacity() int {
	return s.size * maxCopies
}

func (s *shortlist) wants(id int64) bool {
	return !s.perDocument || s.inDocument[id>>passageBits] < passagesPerDocument
}

// add reports whether the list is full.
func (s *shortlist) add(id int64, p record) (full bool) {
	c := &candidate{record: p, id: id}
	s.analyze(c)
	s.candidates = append(s.candidates, c)
	document := id >> passageBits
	if s.perDocument {
		c.group = document
		s.inDocument[document]++
		return len(s.inDocument) >= s.size
	}
	c.group = s.groupOf(c, document)
	s.members[member{c.group, document}] = true
	return len(s.founders) > s.size || len(s.candidates) >= s.capacity()
}

func (s *shortlist) analyze(c *candidate) {
	c.unpack()
	c.wording = s.wordingOf(c.content())
	c.around = slices.Collect(s.question.analyzer.tokens(c.setting()))
}

// groupOf finds c's twins, or founds a group. A group has at most one passage
// of a document, as a folded twin is named only by its document.
func (s *shortlist) groupOf(c *candidate, document int64) int64 {
	// Twins match alike, so they arrive close together.
	next := int64(len(s.founders))
	for group := next - 1; group >= max(0, next-shortlistGroups); group-- {
		if s.areTwins(c, s.founders[group]) && !s.members[member{group, document}] {
			return group
		}
	}
	s.founders = append(s.founders, c)
	return next
}

func (s *shortlist) wordingOf(text string) wording {
	w, ok := s.wordings[text]
	if ok {
		return w
	}
	w.body = slices.AppendSeq(make([]token, 0, len(text)/5), s.question.analyzer.tokens(text))
	w.words = wholeWords(w.body)
	for _, t := range w.body {
		if isFigure(t) {
			w.figures++
		}
	}
	if !s.perDocument {
		w.shingles = make([]uint64, len(w.words))
		var previous uint64
		for i, word := range w.words {
			hash := maphash.String(s.seed, word)
			w.shingles[i], previous = 31*previous+hash, hash
		}
		slices.Sort(w.shingles)
	}
	s.wordings[text] = w
	return w
}

// areTwins wants nearly the same text, and no difference in what was asked
// about: two forms that differ only in a name are two answers to "Ann and Bob".
func (s *shortlist) areTwins(a, b *candidate) bool {
	if a.Path == b.Path {
		return false
	}
	alike := a.Text == b.Text || len(a.words) > 0 && nearlyEqual(a.shingles, b.shingles)
	return alike && slices.Equal(s.keywordsOf(a), s.keywordsOf(b))
}

func (s *shortlist) keywordsOf(c *candidate) []bool {
	if c.holds == nil {
		c.holds = make([]bool, len(s.question.keywords))
		for i, k := range s.question.keywords {
			is := func(t token) bool { return t.term == k.term }
			c.holds[i] = slices.ContainsFunc(c.around, is) || slices.ContainsFunc(c.body, is)
		}
	}
	return c.holds
}

// nearlyEqual counts what each sorted list has that the other lacks, and stops
// as soon as that is too much.
func nearlyEqual(a, b []uint64) bool {
	spare := int(twinSlack * float64(len(a)+len(b)))
	for len(a) > 0 && len(b) > 0 && spare >= 0 {
		switch {
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		case a[0] < b[0]:
			a, spare = a[1:], spare-1
		default:
			b, spare = b[1:], spare-1
		}
	}
	return len(a)+len(b) <= spare
}
