package index

import (
	"math"
	"slices"
	"strings"
)

// The ranking is BM25 and five additions to it. One set of round figures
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
	all := gatherEvidence(q, candidates)
	pairWeights := weighPairs(q, all, passages)
	// documents holds each keyword's best score in any passage of a document.
	documents := make(map[string][]float64)
	for _, e := range all {
		if documents[e.Path] == nil {
			documents[e.Path] = make([]float64, len(q.keywords))
		}
		named := e.titleIn(q.words)
		for i, k := range q.keywords {
			score := (1-formShare)*k.weight*saturate(e.terms[i]) + formShare*k.familyWeight*saturate(e.forms[i])
			documents[e.Path][i] = max(documents[e.Path][i], score)
			e.Score += score
			if slices.Contains(named, k.term) {
				e.Score += titleWeight * k.weight
			}
		}
		for i, weight := range pairWeights {
			e.Score += pairWeight * weight * saturate(e.pairs[i])
		}
	}
	for _, e := range all {
		for _, score := range documents[e.Path] {
			e.Score += documentWeight * score
		}
		if e.frontBytes == len(e.Text) {
			e.Score *= frontMatterShare
		}
	}
	slices.SortFunc(all, func(a, b evidence) int { return byScore(a.candidate, b.candidate) })
	liftSequels(all, documents)
}

// liftSequels raises the passages that continue the leading ones, though never
// above them. It takes all in the order of their scores.
func liftSequels(all []evidence, documents map[string][]float64) {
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
			if documents[best.Path][i] == 0 {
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
		tokens += len(c.body)
	}
	meanLength := float64(tokens/len(candidates) + 1)
	all := make([]evidence, len(candidates))
	for i, c := range candidates {
		all[i] = evidence{
			candidate: c,
			terms:     make([]float64, len(q.keywords)), forms: make([]float64, len(q.keywords)), pairs: make([]float64, len(q.pairs)),
		}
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
		all[i].count(q, body, 1/(1-lengthEffect+lengthEffect*float64(len(c.body))/meanLength))
		all[i].count(q, c.around, settingWeight)
	}
	return all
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
