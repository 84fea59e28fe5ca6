package excerpt

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"docagent/internal/lang"
	"docagent/localtools/extract/doc"
	"docagent/localtools/terms"
)

// One set of round figures serves every kind of folder; "bench opening" shows what a change does.
const (
	// baseWorth is that of a unit with no word of the question, where one with all of them has 1
	// more. It is high because an answer often stands beside the question's words, not among them.
	baseWorth = 2
	// What a word of the question counts for when it is not in the unit, but near it.
	introductionShare, titleShare, beforeShare, afterShare = 0.7, 0.7, 0.5, 0.2
	// firstBonus is for the start of a hit, which tends to say what its subject is.
	firstBonus = 0.3
	// pictureBonus is for the mark of a picture, when one is asked about.
	pictureBonus = 0.5
	// lengthEffect favours short units, of which more fit.
	lengthEffect = 0.3
	// pointerShare is what is left to a unit that only points elsewhere.
	pointerShare = 0.4
	// longPassageBytes is the size from which a passage is about more than one thing.
	longPassageBytes = 1000
)

// weigh gives each unit of a hit its worth, and returns those that have any.
func weigh(documents []document, weights terms.Weights, wantsLinks, wantsPicture bool) (candidates []*unit) {
	find := weights.Finder()
	for _, p := range slices.Concat(documents...) {
		if p.scoreShare == 0 {
			continue
		}
		for i, match := range p.matches(weights, find) {
			u := p.units[i]
			if u.kind == title || u.kind == head && len(p.units) > i+1 { // a label or a row brings these along
				continue
			}
			if wantsPicture && u.isPicture() {
				u.hasKeyword, match = true, match+pictureBonus
			}
			if !p.isBest && u.saysNothing(match) {
				continue
			}
			if i == 0 || p.units[i-1].kind == title {
				match += firstBonus
			}
			u.worth = (baseWorth + match) * p.scoreShare * p.scoreShare / math.Pow(float64(100+min(len(u.text), shortParagraphBytes)), lengthEffect)
			if !wantsLinks && isPointer(p.Text[u.start:u.end]) {
				u.worth *= pointerShare
			}
			candidates = append(candidates, u)
		}
	}
	return candidates
}

// saysNothing is true of the note on an empty page, of titles without the text under them, of a
// label without its rows, and of a word or two that stand far from any of the question's.
func (u *unit) saysNothing(match float64) bool {
	const fewBytes = 20
	isTitles := u.piece.Page > 0 && u.next != nil && u.next.piece == u.piece && strings.HasPrefix(u.text, "#") &&
		strings.Count(u.text, "\n") == strings.Count(u.text, "\n#")
	return u.text == doc.EmptyPageNote || isTitles || u.kind == row && u.isLabel() || match == 0 && len(u.text) < fewBytes
}

// isWorthShowing is false of a stub, which says nothing by itself, and of an entry of a long list,
// unless they have a word of the question. The best hit may show entries as a sample if none has.
func (u *unit) isWorthShowing() bool {
	isTail := u.isTail || u.piece.Page > 0 && u == u.piece.units[0] && u.beginsInLowerCase()
	isStub := u.isText() && len(u.piece.units) > 1 && (u.isLabel() || isTail || !strings.ContainsFunc(u.text, unicode.IsLetter))
	// In a long passage that is not the best, what stands far from the question's words is only filling.
	isFar := !u.piece.isBest && len(u.piece.Text) > longPassageBytes && u.above() != nil && !u.previous.hasKeyword
	isMatchingEntry := func(v *unit) bool { return v.hasKeyword && v.kind != head && v.isInCutList() }
	return u.hasKeyword || !isStub && !isFar && (!u.isInCutList() || u.piece.isBest && !slices.ContainsFunc(u.piece.units, isMatchingEntry))
}

// matches returns how much of the question each unit has, from 0 to 1.
func (p *piece) matches(weights terms.Weights, find func(string) []string) []float64 {
	inTitles, inUnit := find(p.Titles()), make(map[*unit][]string)
	for _, line := range p.Header {
		inTitles = append(inTitles, find(line.Text)...)
	}
	introductions := make([]*unit, len(p.units))
	for i, u := range p.units {
		if u.kind != title {
			inUnit[u], introductions[i] = find(u.text), u.introduction()
			u.hasKeyword = len(inUnit[u]) > 0
		}
	}
	matches, total := make([]float64, len(p.units)), math.SmallestNonzeroFloat64
	for _, keyword := range slices.Sorted(maps.Keys(weights)) { // in order, so that sums come out the same
		total += weights[keyword]
		in := func(words []string, share float64) float64 {
			if slices.Contains(words, keyword) {
				return share
			}
			return 0
		}
		for i, u := range p.units {
			matches[i] += weights[keyword] * max(in(inUnit[u], 1), in(inUnit[introductions[i]], introductionShare), in(inTitles, titleShare),
				in(inUnit[u.previous], beforeShare), in(inUnit[u.next], afterShare))
		}
	}
	for i := range matches {
		matches[i] /= total
	}
	return matches
}

func asksForLinks(question string) bool {
	const linkWords lang.Words = "link links url urls uri href website site webpage download image images picture screenshot enlace lien"
	return strings.Contains(question, "链接") || strings.Contains(question, "网址") || linkWords.HasAny(terms.Folded(question))
}

// isPointer recognises an entry of a contents list, and a sentence that only says where to read on.
func isPointer(text string) bool {
	text = strings.Trim(text, "-+*. \n1234567890\\")
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, ")") && strings.Count(text, "](") == 1 ||
		strings.Contains(text, ".....") || strings.Contains(text, ". . . .") || strings.Contains(text, "see [")
}
