package excerpt

import (
	"maps"
	"math"
	"slices"

	"docagent/internal/display"
	"docagent/localtools/rank"
	"docagent/localtools/terms"
)

// These were chosen with "bench check", on the first half of its claims.
const (
	// repeatShare is what is left of a word's weight each time that a chosen unit has it.
	repeatShare = 0.7
	// nearShare is what a word counts for in the unit before or after, or in a title.
	nearShare = 0.3
	// hitShare is what a unit gains by standing in the best hit, whatever its words.
	hitShare = 0.05
	// sizeEffect favours short units, of which more fit.
	sizeEffect = 0.5
	// fullShare is how much of the room must be used before a unit that does not fit ends the choosing.
	fullShare = 0.8
)

// Evidence returns about so many bytes of the sentences, items and rows that bear on a claim.
// A question has one answer, but each part of a claim needs its own evidence. So
// it takes the unit with most of the claim's words, lets those words count for less, and goes on.
func Evidence(found []rank.Hit, weights terms.Weights, bytes int) []display.Excerpt {
	find, left := weights.Finder(), maps.Clone(weights)
	documents := documentsOf(found, false)
	var candidates []witness
	for _, p := range slices.Concat(documents...) {
		if p.scoreShare > 0 {
			candidates = append(candidates, p.witnesses(find)...)
		}
	}
	total := 0.0
	for _, keyword := range slices.Sorted(maps.Keys(weights)) { // in order, so that the sum comes out the same
		total += weights[keyword]
	}

	for used := 0; len(candidates) > 0; {
		best, bestWorth := 0, 0.0
		for i, c := range candidates {
			if worth := c.worth(left, total); worth > bestWorth {
				best, bestWorth = i, worth
			}
		}
		pick := candidates[best].withLimits()
		size := 0
		for _, u := range pick {
			size += len(u.text) + len("\n…\n")
		}
		if used == 0 || used+size <= bytes {
			used += size
			setChosen(pick, true)
			for _, keyword := range candidates[best].own {
				left[keyword] *= repeatShare
			}
		} else if float64(used) > fullShare*float64(bytes) { // only scraps would still fit
			break
		}
		candidates = slices.Delete(candidates, best, best+1)
	}
	excerpts, _ := assemble(documents, false)
	return excerpts
}

// A witness is a unit, and the words of the claim that stand in it and beside it.
type witness struct {
	*unit
	own, near []string
	// standing is its hit's share of the best score.
	standing float64
}

func (p *piece) witnesses(find func(string) []string) (all []witness) {
	keywords := make([][]string, len(p.units))
	for i, u := range p.units {
		keywords[i] = distinct(find(u.text))
	}
	inTitles := find(p.Titles())
	for i, u := range p.units {
		if u.kind == head && i+1 < len(p.units) || u.kind == title && len(p.units) > 1 { // a label or a row brings these along
			continue
		}
		near := distinct(append(slices.Concat(keywords[max(i-1, 0):min(i+2, len(keywords))]...), inTitles...))
		all = append(all, witness{u, keywords[i], near, min(p.scoreShare, 1)})
	}
	return all
}

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func (w witness) worth(weights terms.Weights, total float64) float64 {
	worth := hitShare * w.standing * total
	for _, keyword := range w.own {
		worth += weights[keyword]
	}
	for _, keyword := range w.near {
		worth += nearShare * weights[keyword]
	}
	return worth / math.Pow(float64(100+len(w.text)), sizeEffect)
}

// withLimits returns what choosing w adds: itself, and the exceptions, notes and
// introduction without which it could seem to say more than it does.
func (w witness) withLimits() (pick []*unit) {
	all := []*unit{w.unit}
	if w.kind != prose {
		all = append(all, w.neededAbove()...)
	}
	for v := w.below(); v != nil && (v.piece == w.piece || w.piece.isBest && v.piece == w.piece.after); v = v.below() {
		if v.tied() == exception && (v == w.next || v.piece != w.piece) {
			all = append(all, v)
		}
	}
	for _, u := range slices.Concat(all, w.footnotes(), w.piece.tiedSections()) {
		if !u.isChosen && !u.isAmong(pick) {
			pick = append(pick, u)
		}
	}
	return pick
}
