package index

import (
	"math"
	"slices"
	"strings"
)

// The ranking is BM25 and some additions to it. One set of round figures
// serves every kind of folder; "bench retrieval" shows what a change does.
const (
	saturation   = 1.2  // BM25's k1
	lengthEffect = 0.75 // BM25's b

	settingWeight = 2   // a word of the path or a heading, against one of the text
	formShare     = 0.4 // how much of a keyword's score its other forms can earn

	pairWeight     = 0.3 // neighbours in the question that are neighbours in the text
	pairGap        = 2   // words apart, which allows an "of" between them
	titleWeight    = 1   // the question names the whole title
	documentWeight = 0.3 // what the document's passages match between them
	// frontMatterShare lets a passage of the text win over mere front matter.
	frontMatterShare = 0.8

	samePageShare = 0.7

	nameWeight = 2   // a word that names the document, for each of its passages
	namedGain  = 1.3 // the passages of a named document, against others
	figureGain = 0.3 // a passage full of figures, if one is asked for

	// An answer often goes on in a second document: one that has the keywords
	// that the best passage lacks, or whose title a leading passage mentions.
	remainderWeight = 0.5
	leaders         = 2
	mentionShare    = 0.5 // of the way up to the passage that mentions it
)

// evidence is what a candidate has of the question.
type evidence struct {
	*candidate
	// titles are the words of each name that the candidate's document goes by.
	titles [][]string
	// These count occurrences, each weighted for where it stands.
	terms, forms []float64 // by keyword
	pairs        []float64
}

// rank scores candidates, which come from an index of so many passages.
func rank(q *question, candidates []*candidate, passages int) {
	if len(candidates) == 0 {
		return
	}
	for _, c := range candidates {
		c.Score = 0
	}
	all := gatherEvidence(q, candidates)
	pairWeights := weighPairs(q, all, passages)
	pairs := make([][2]int, len(q.pairs))
	for pair, i := range q.pairs {
		pairs[i] = pair
		for _, k := range pair {
			if k := q.keywords[k]; k.age > 0 { // a pair weighs as little as its words have been made to
				pairWeights[i] = min(pairWeights[i], k.familyWeight)
			}
		}
	}
	// documents holds each keyword's best score in any passage of a document.
	documents := make(map[string][]float64)
	for _, e := range all {
		if documents[e.Path] == nil {
			documents[e.Path] = make([]float64, len(q.keywords))
		}
		named := e.titleIn(q.words)
		naming := q.named[e.Path]
		for i, k := range q.keywords {
			score := (1-formShare)*k.weight*saturate(e.terms[i]) + formShare*k.familyWeight*saturate(e.forms[i])
			if slices.Contains(naming, i) { // every passage of the document is about it, whether it says so or not
				score = nameWeight * k.weight
			}
			documents[e.Path][i] = max(documents[e.Path][i], score)
			e.Score += score
			if slices.Contains(named, k.term) {
				e.Score += titleWeight * k.weight
			}
		}
		for _, pair := range pairs {
			if i := q.pairs[pair]; !slices.Contains(naming, pair[0]) && !slices.Contains(naming, pair[1]) {
				e.Score += pairWeight * pairWeights[i] * saturate(e.pairs[i])
			} else if slices.Contains(naming, pair[0]) && slices.Contains(naming, pair[1]) {
				e.Score += pairWeight * pairWeights[i] * nameWeight
			}
		}
	}
	for _, e := range all {
		for _, score := range documents[e.Path] {
			e.Score += documentWeight * score
		}
		if _, named := q.named[e.Path]; named {
			e.Score *= namedGain
		}
		if q.wantsFigure {
			e.Score *= 1 + figureGain*e.density()
		}
		if e.frontBytes == len(e.Text) {
			e.Score *= frontMatterShare
		}
	}
	if q.leaning > 0 {
		favourNewWords(q, all)
	}
	slices.SortFunc(all, func(a, b evidence) int { return byScore(a.candidate, b.candidate) })
	liftSequels(q, all, documents)
	spreadOverPages(all)
}

// spreadOverPages lowers all but the best passage of each page, which leads a reader to the others.
func spreadOverPages(all []evidence) {
	type page struct {
		path   string
		number int
	}
	seen := make(map[page]bool)
	for _, e := range all {
		if e.Page > 0 && seen[page{e.Path, e.Page}] {
			e.Score *= samePageShare
		}
		seen[page{e.Path, e.Page}] = true
	}
}

// liftSequels raises the passages that continue the leading ones, though never
// above them. It takes all in the order of their scores.
func liftSequels(q *question, all []evidence, documents map[string][]float64) {
	best := all[0]
	var leading []evidence
	for _, e := range all {
		if e.group == best.group {
			if len(leading) == 0 {
				leading = append(leading, e)
			}
			continue
		}
		for i, score := range documents[e.Path] {
			if documents[best.Path][i] == 0 && !slices.Contains(q.named[e.Path], i) {
				e.Score = max(e.Score, min(e.Score+remainderWeight*score, 0.99*best.Score))
			}
		}
		for _, leader := range leading {
			if e.Score < leader.Score && leader.mentions(e) {
				e.Score += mentionShare * (leader.Score - e.Score)
				break
			}
		}
		if len(leading) < leaders {
			leading = append(leading, e)
		}
	}
}

// titleIn returns the words of those titles of e that words spell out.
func (e evidence) titleIn(words []string) (named []string) {
	for _, title := range e.titles {
		if containsRun(words, title) {
			named = append(named, title...)
		}
	}
	return named
}

// mentions reports whether e's text names other's document, and not just its own.
func (e evidence) mentions(other evidence) bool {
	return slices.ContainsFunc(other.titles, func(title []string) bool {
		return containsRun(e.words, title) && !slices.ContainsFunc(e.titles, func(own []string) bool { return containsRun(own, title) })
	})
}

func gatherEvidence(q *question, candidates []*candidate) []evidence {
	tokens := 0
	for _, c := range candidates {
		tokens += c.length()
	}
	meanLength := float64(tokens/len(candidates) + 1)
	all := make([]evidence, len(candidates))
	for i, c := range candidates {
		all[i] = q.evidenceOf(c)
		for _, title := range c.titles() {
			// People write "Mercury" for the title "Mercury (planet)".
			title, _, _ = strings.Cut(title, " (")
			all[i].titles = append(all[i].titles, wholeWords(slices.Collect(q.analyzer.tokens(title))))
		}
		body := c.body
		if c.frontBytes > 0 { // the names in front matter count as they do for every passage: around it
			names := wholeWords(slices.Collect(q.analyzer.tokens(c.names)))
			body = slices.DeleteFunc(slices.Clone(body), func(t token) bool { return t.start < c.frontBytes && slices.Contains(names, t.term) })
		}
		all[i].count(q, body, 1/(1-lengthEffect+lengthEffect*float64(c.length())/meanLength))
		if q.wantsFigure {
			all[i].count(q, c.rowLabels(), 1)
		}
		all[i].count(q, c.around, settingWeight)
	}
	return all
}

// evidenceOf returns evidence in which nothing is counted yet.
func (q *question) evidenceOf(c *candidate) evidence {
	return evidence{candidate: c, terms: make([]float64, len(q.keywords)), forms: make([]float64, len(q.keywords)), pairs: make([]float64, len(q.pairs))}
}

func (e evidence) count(q *question, tokens []token, weight float64) {
	type sighting struct{ keyword, word int }
	var seen []sighting
	word := 0
	for _, token := range tokens {
		if !token.part {
			word++
		}
		for _, k := range q.families[familyOf(token.term)] {
			e.forms[k] += weight
			if token.term == q.keywords[k].term {
				e.terms[k] += weight
			}
			for i := len(seen) - 1; i >= 0 && word-seen[i].word <= pairGap; i-- {
				if pair, ok := q.pairs[[2]int{seen[i].keyword, k}]; ok && seen[i].word < word {
					e.pairs[pair] += weight
				}
			}
			seen = append(seen, sighting{k, word})
		}
	}
}

// weighPairs judges how rare each pair is from the candidates alone: passages
// that have both words are likely to be among them.
func weighPairs(q *question, all []evidence, passages int) []float64 {
	weights := make([]float64, len(q.pairs))
	for i := range weights {
		holders := 0
		for _, e := range all {
			if e.pairs[i] > 0 {
				holders++
			}
		}
		weights[i] = rarity(holders, passages)
	}
	return weights
}

// rarity is BM25's inverse document frequency, in the form that stays positive.
func rarity(holders, passages int) float64 {
	return math.Log(1 + (float64(passages-holders)+0.5)/(float64(holders)+0.5))
}

func saturate(count float64) float64 {
	return count * (saturation + 1) / (count + saturation)
}

// containsRun reports whether run, which must have words, is found in words.
func containsRun(words, run []string) bool {
	for i := 0; len(run) > 0 && i+len(run) <= len(words); i++ {
		if slices.Equal(words[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
