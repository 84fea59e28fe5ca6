package rank

import (
	"hash/maphash"
	"slices"
)

// twinSlack is the share of their pairs of words in which twins may differ.
const twinSlack = 0.1

// A group is shared by twins, which have the same or nearly the same text, or
// by the passages of one document if documents are wanted.
type group struct {
	first *candidate
	// others holds the paths of the later twins. A group has at most one passage of
	// a document, as a folded twin is named only by its document.
	others map[string]bool
}

// groupFor finds c's twins among the earlier candidates, or starts a group.
func (s *search) groupFor(c *candidate, earlier []*candidate) *group {
	if s.PerDocument {
		if s.documents[c.Path] == nil {
			s.documents[c.Path] = &group{first: c}
		}
		return s.documents[c.Path]
	}
	// Twins match alike, so they arrive close together.
	var g *group
	for i, tried := len(earlier)-1, 0; i >= 0 && tried < shortlistGroups; i-- {
		if earlier[i].group == g {
			continue
		}
		g, tried = earlier[i].group, tried+1
		if s.areTwins(c, g.first) && !g.others[c.Path] {
			g.others[c.Path] = true
			return g
		}
	}
	return &group{first: c, others: make(map[string]bool)}
}

// areTwins wants nearly the same text, and no difference in what was asked
// about: two forms that differ only in a name are two answers to "Ann and Bob".
func (s *search) areTwins(a, b *candidate) bool {
	for k := range a.inText.terms {
		if a.inText.terms[k]+a.inSetting.terms[k] > 0 != (b.inText.terms[k]+b.inSetting.terms[k] > 0) {
			return false
		}
	}
	return a.Path != b.Path && (a.Text == b.Text || len(a.words) > 0 && s.nearlyEqual(a.wording, b.wording))
}

// shinglesOf returns the sorted hashes of each pair of neighbouring words.
func (s *search) shinglesOf(w *wording) []uint64 {
	if w.shingles == nil {
		w.shingles = make([]uint64, len(w.words))
		var previous uint64
		for i, word := range w.words {
			hash := maphash.String(s.seed, word)
			w.shingles[i], previous = 31*previous+hash, hash
		}
		slices.Sort(w.shingles)
	}
	return w.shingles
}

// nearlyEqual counts the pairs of words that each text has and the other lacks,
// and stops as soon as they are too many.
func (s *search) nearlyEqual(x, y *wording) bool {
	spare := int(twinSlack * float64(len(x.words)+len(y.words)))
	if len(x.words)-len(y.words) > spare || len(y.words)-len(x.words) > spare {
		return false
	}
	a, b := s.shinglesOf(x), s.shinglesOf(y)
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
