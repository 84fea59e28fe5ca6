package compare

import (
	"math/bits"
	"slices"
	"sort"
)

// A landmarkKind is a sort of place by which two texts can be lined up.
type landmarkKind int

// The kinds, surest first.
const (
	byBlocks landmarkKind = iota
	byLongPhrases
	byRowLabels
	byShortPhrases
	// byRepeatedPhrases is a last resort for text that repeats itself.
	byRepeatedPhrases
)

const longPhrase, shortPhrase = 8, 3

// A landmark is some words of a sequence, and a key for all of them.
type landmark struct {
	span
	key uint64
}

func (s *sequence) landmarks(in span, kind landmarkKind) (marks []landmark) {
	switch kind {
	case byShortPhrases:
		return s.phrases(nil, in, shortPhrase, 1)
	case byLongPhrases, byRepeatedPhrases:
		return s.phrases(nil, in, longPhrase, longPhrase/2)
	}
	for _, words := range s.blocksIn(in) {
		if kind == byRowLabels {
			words = s.firstCell(words)
		}
		key := uint64(0)
		for _, word := range s.keys[words.start:words.end] {
			key = bits.RotateLeft64(key, 1) + word
		}
		if words.len() > 0 {
			marks = append(marks, landmark{words, key})
		}
	}
	return marks
}

// firstCell is empty for a block that is no row.
func (s *sequence) firstCell(row span) span {
	end, t := row.start, s.text
	for end < row.end && t.flags[s.words[end]]&inRow != 0 && t.columns[s.words[end]] == t.columns[s.words[row.start]] {
		end++
	}
	return span{row.start, end}
}

// phrases appends the runs of so many words, or about one in every few of them.
// The words themselves decide which, so that both texts choose alike.
func (s *sequence) phrases(marks []landmark, in span, length int, every uint64) []landmark {
	marks = slices.Grow(marks, in.len()/int(every))
	key := uint64(0)
	for i := in.start; i < in.end; i++ {
		key = bits.RotateLeft64(key, 1) ^ s.keys[i]
		start := i + 1 - length
		if start > in.start {
			key ^= bits.RotateLeft64(s.keys[start-1], length)
		}
		if start >= in.start && key%every == 0 {
			marks = append(marks, landmark{span{start, i + 1}, key})
		}
	}
	return marks
}

// pins returns the most landmarks that stand in the same order in both spans.
func (a *alignment) pins(in spans, kind landmarkKind) []run {
	pins := inOrder(a.twins(a.old.landmarks(in.old, kind), a.new.landmarks(in.new, kind), kind == byRepeatedPhrases))
	if kind == byBlocks {
		// Where two readers cut paragraphs differently, the few that agree may do so by chance.
		pinned := 0
		for _, pin := range pins {
			pinned += pin.length
		}
		if pinned < min(in.old.len(), in.new.len())/2 {
			return nil
		}
	}
	return pins
}

// twins pairs the landmarks that have the same words, first with first and second
// with second. Unless anyCount is set, both sides must have equally many.
func (a *alignment) twins(before, after []landmark, anyCount bool) (twins []run) {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	type group struct{ first, surplus int32 }
	groups, next := make(map[uint64]group, len(after)), make([]int32, len(after))
	for i, mark := range slices.Backward(after) {
		g, ok := groups[mark.key]
		if !ok {
			g.first = none
		}
		next[i], groups[mark.key] = g.first, group{int32(i), g.surplus + 1}
	}
	before = slices.DeleteFunc(before, func(mark landmark) bool {
		g, ok := groups[mark.key]
		if ok {
			groups[mark.key] = group{g.first, g.surplus - 1}
		}
		return !ok
	})
	for _, mark := range before {
		g := groups[mark.key]
		if g.first == none || g.surplus != 0 && !anyCount {
			continue
		}
		twin := after[g.first]
		groups[mark.key] = group{next[g.first], g.surplus}
		if slices.Equal(a.old.keys[mark.start:mark.end], a.new.keys[twin.start:twin.end]) {
			twins = append(twins, run{mark.start, twin.start, mark.len()})
		}
	}
	return twins
}

// inOrder returns a longest selection of runs whose places in the new sequence rise.
func inOrder(runs []run) []run {
	var ends []int // of the best selection of each length
	previous := make([]int, len(runs))
	for i, r := range runs {
		length := len(ends)
		if length > 0 && runs[ends[length-1]].new >= r.new {
			length = sort.Search(length, func(k int) bool { return runs[ends[k]].new >= r.new })
		}
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	chosen := make([]run, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		chosen[k] = runs[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return chosen
}
