package index

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// earlierShare is what a word of the question before weighs in a follow-up.
	earlierShare = 0.6
	// A fragment needs the earlier question; one that is merely short may be on a new subject.
	fragmentLeaning, slightLeaning = 3, 0.5
	// fewKeywords are too few for a question to stand by itself.
	fewKeywords = 2
	// maxEarlier bounds how far back a follow-up reaches.
	maxEarlier = 4

	// A question that begins with one of sequelWords, or has one of pointingWords, leans on another.
	sequelWords   = " and but also so then now same und y et e "
	pointingWords = " it its they them their he him his she her that those these same previous former latter instead else "
)

// follow adds the words of what was asked before, so far as the question needs
// them. One that stands by itself takes them without weight, as they may still name a document.
func (q *question) follow(earlier []string) {
	if len(earlier) == 0 || len(q.keywords) == 0 {
		return
	}
	earlier = earlier[max(0, len(earlier)-maxEarlier):]
	before := parseQuestion(earlier[len(earlier)-1])
	before.follow(earlier[:len(earlier)-1])
	share := 0.0
	if q.leaning = q.measureLeaning(); q.leaning > 0 {
		share, q.wantsFigure = earlierShare, q.wantsFigure || before.wantsFigure
	}
	hasYear := slices.ContainsFunc(q.keywords, func(k keyword) bool { return isYear(k.term) })
	step := yearStep(q.text)
	moved := make([]int, len(before.keywords))
	for i, k := range before.keywords {
		if hasYear && isYear(k.term[max(0, len(k.term)-4):]) { // "and in 2020?" replaces 2021 and FY2021
			moved[i] = -1
			continue
		}
		if year, _ := strconv.Atoi(k.term); isYear(k.term) && step != 0 && k.age == 0 {
			for j, own := range q.keywords {
				if isListed(" year before earlier previous prior after later following next ", own.word) {
					q.keywords[j].share = 0
				}
			}
			q.keywords[q.keyword(strconv.Itoa(year+step))].share = 1
		}
		known := len(q.keywords)
		if moved[i] = q.keyword(k.term); moved[i] == known {
			k.share, k.age = k.share*share, k.age+1
			q.keywords[known] = k
		}
	}
	pairs := make([][2]int, len(before.pairs))
	for pair, i := range before.pairs {
		pairs[i] = [2]int{moved[pair[0]], moved[pair[1]]}
	}
	for _, pair := range pairs {
		if _, known := q.pairs[pair]; !known && min(pair[0], pair[1]) >= 0 {
			q.pairs[pair] = len(q.pairs)
		}
	}
}

// measureLeaning says how many times its own weight a question may take from earlier ones.
func (q *question) measureLeaning() float64 {
	words := plainWords(q.text)
	if len(words) == 0 {
		return 0
	}
	whole := 0
	for _, k := range q.keywords {
		if k.share == 1 {
			whole++
		}
	}
	switch {
	case isListed(sequelWords, words[0]), len(words) > 1 && words[1] == "about", strings.Contains(q.text, "呢"),
		whole <= fewKeywords && (len(words) <= fewKeywords+1 || hasListed(pointingWords, words)):
		return fragmentLeaning
	case whole <= fewKeywords, whole <= 3*fewKeywords && hasListed(pointingWords, words):
		return slightLeaning
	}
	return 0
}

// limitEarlier keeps a long earlier question from drowning a short new one.
func (q *question) limitEarlier() {
	var own, earlier float64
	for _, k := range q.keywords {
		switch {
		case k.passages == 0:
		case k.age == 0:
			own += k.familyWeight
		default:
			earlier += k.familyWeight
		}
	}
	if earlier <= q.leaning*own || own == 0 && q.leaning == fragmentLeaning {
		return
	}
	for i := range q.keywords {
		if k := &q.keywords[i]; k.age > 0 {
			k.weight, k.familyWeight = k.weight*q.leaning*own/earlier, k.familyWeight*q.leaning*own/earlier
		}
	}
}

// favourNewWords lowers the passages that answer only an earlier question.
func favourNewWords(q *question, all []evidence) {
	const least = 0.5
	held := make([]float64, len(all))
	for i, e := range all {
		for j, k := range q.keywords {
			if k.age == 0 && (e.forms[j] > 0 || slices.Contains(q.named[e.Path], j)) {
				held[i] += k.familyWeight
			}
		}
	}
	if most := slices.Max(held); most > 0 {
		for i, e := range all {
			e.Score *= least + (1-least)*held[i]/most
		}
	}
}

// yearStep is -1 if text asks for the year before another, and 1 for the year after.
func yearStep(text string) int {
	text = strings.ToLower(text)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	switch {
	case says("year before", "year earlier", "previous year", "prior year"):
		return -1
	case says("year after", "year later", "following year", "next year"):
		return 1
	}
	return 0
}
