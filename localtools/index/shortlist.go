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
	// twinShare is how much of their wording two passages must share to be twins.
	twinShare = 0.8
)

// A candidate is a passage that may become a hit.
type candidate struct {
	passage
	id int64
	// group is shared by the candidates that would make one hit together:
	// twins, or the passages of one document.
	group int64
	wording
}

// wording is what is known of a passage's text.
type wording struct {
	tokens []token
	words  []string
	// shingles are the sorted hashes of each pair of neighbouring words.
	shingles []uint64
}

// A shortlist collects candidates until there are enough different ones.
type shortlist struct {
	analyzer    *analyzer
	perDocument bool
	size        int // in groups

	candidates []*candidate
	groups     [][]*candidate
	inDocument map[int64]int
	wordings   map[string]wording
	seed       maphash.Seed
}

func newShortlist(analyzer *analyzer, query Query) *shortlist {
	return &shortlist{
		analyzer: analyzer, perDocument: query.PerDocument, size: max(shortlistGroups, query.Limit),
		inDocument: make(map[int64]int), wordings: make(map[string]wording), seed: maphash.MakeSeed(),
	}
}

// depth is how many matches may have to be looked at, or -1 for all.
func (s *shortlist) depth() int {
	if s.perDocument {
		return -1
	}
	return s.size * maxCopies
}

func (s *shortlist) wants(id int64) bool {
	return !s.perDocument || s.inDocument[id>>passageBits] < passagesPerDocument
}

// add reports whether the list is full.
func (s *shortlist) add(id int64, p passage) (full bool) {
	c := &candidate{passage: p, id: id, group: id >> passageBits, wording: s.wordingOf(p.Text)}
	s.candidates = append(s.candidates, c)
	s.inDocument[id>>passageBits]++
	if s.perDocument {
		return len(s.inDocument) >= s.size
	}
	// Twins match alike, so they arrive close together.
	for i := len(s.groups) - 1; i >= max(0, len(s.groups)-shortlistGroups); i-- {
		group := s.groups[i]
		if c.isTwin(group[0]) && !slices.ContainsFunc(group, func(other *candidate) bool { return other.Path == c.Path }) {
			c.group, s.groups[i] = int64(i), append(group, c)
			return false
		}
	}
	c.group, s.groups = int64(len(s.groups)), append(s.groups, []*candidate{c})
	return len(s.groups) > s.size
}

func (s *shortlist) wordingOf(text string) wording {
	w, ok := s.wordings[text]
	if ok {
		return w
	}
	w.tokens = slices.AppendSeq(make([]token, 0, len(text)/5), s.analyzer.tokens(text))
	w.words = wholeWords(w.tokens)
	if !s.perDocument {
		w.shingles = make([]uint64, len(w.words))
		var previous uint64
		for i, term := range w.words {
			hash := maphash.String(s.seed, term)
			w.shingles[i], previous = 31*previous+hash, hash
		}
		slices.Sort(w.shingles)
	}
	s.wordings[text] = w
	return w
}

func (c *candidate) isTwin(other *candidate) bool {
	a, b := c.shingles, other.shingles
	if len(a) == 0 || len(b) == 0 {
		return c.Text == other.Text
	}
	// Count what each has that the other lacks, and stop once that is too much.
	spare := int((1 - twinShare) * float64(len(a)+len(b)) / 2)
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
