package index

import (
	"slices"
	"strings"
)

var P = map[string]float64{"k1": 1.2, "b": 0.6, "setting": 2, "root": 0.4, "pair": 0.3, "gap": 3, "window": 0.3, "wsize": 25, "title": 0.3, "doc": 0.3, "mention": 0.2, "tops": 2, "cover": 0}

func rank(q *question, candidates []*candidate) {
	if len(candidates) == 0 {
		return
	}
	k1, b, sw, rw, pw, gap, ww, wsize, tw, dw, mw, tops := P["k1"], P["b"], P["setting"], P["root"], P["pair"], int(P["gap"]), P["window"], int(P["wsize"]), P["title"], P["doc"], P["mention"], int(P["tops"])
	avg := 0.0
	for _, c := range candidates {
		avg += float64(len(c.terms)+1) / float64(len(candidates))
	}
	n := len(q.keywords)
	docBest := map[string][]float64{}
	docOwn := map[string]float64{}
	for _, c := range candidates {
		f := c.features(q)
		norm := 1 - b + b*float64(len(c.terms))/avg
		sat := func(tf float64) float64 { return tf * (k1 + 1) / (tf + k1) }
		exact, root := make([]float64, n), make([]float64, n)
		pairs := make([]float64, len(q.pairs))
		for fi, ms := range f.ms {
			w := 1 / norm
			if fi == 1 {
				w = sw
			}
			for i, m := range ms {
				if fi == 0 || P["multi"] > 0 {
					root[m.k] += w
					if m.exact {
						exact[m.k] += w
					}
				}
				for j := i + 1; j < len(ms) && ms[j].at-m.at <= gap; j++ {
					if p := slices.Index(q.pairs, [2]int{m.k, ms[j].k}); p >= 0 && ms[j].at > m.at {
						pairs[p] += w
					}
				}
			}
		}
		if P["multi"] == 0 {
			for k := range n {
				if slices.ContainsFunc(f.ms[1], func(m match) bool { return m.k == k }) {
					root[k] += sw
				}
				if slices.ContainsFunc(f.ms[1], func(m match) bool { return m.k == k && m.exact }) {
					exact[k] += sw
				}
			}
		}
		if docBest[c.Path] == nil {
			docBest[c.Path] = make([]float64, n)
		}
		s, cover, total := 0.0, 0.0, 0.0
		for i, k := range q.keywords {
			x := (1-rw)*k.weight*sat(exact[i]) + rw*k.rootWeight*sat(root[i])
			s += x
			docBest[c.Path][i] = max(docBest[c.Path][i], x)
			total += k.rootWeight
			if root[i] > 0 {
				cover += k.rootWeight
			}
		}
		docOwn[c.Path] = max(docOwn[c.Path], s)
		s += P["cover"] * cover
		for i, p := range q.pairs {
			s += pw * (q.keywords[p[0]].rootWeight + q.keywords[p[1]].rootWeight) / 2 * sat(pairs[i])
		}
		best, cur, lo := 0.0, 0.0, 0
		cnt := make([]int, n)
		for _, m := range f.ms[0] {
			if cnt[m.k]++; cnt[m.k] == 1 {
				cur += q.keywords[m.k].rootWeight
			}
			for ; m.at-f.ms[0][lo].at >= wsize; lo++ {
				k := f.ms[0][lo].k
				if cnt[k]--; cnt[k] == 0 {
					cur -= q.keywords[k].rootWeight
				}
			}
			best = max(best, cur)
		}
		s += ww * best
		if len(f.title) > 0 && containsRun(q.terms, f.title) {
			for _, k := range q.keywords {
				if slices.Contains(f.title, k.term) {
					s += tw * k.weight
				}
			}
		}
		c.Score = s
	}
	for _, c := range candidates {
		sum := 0.0
		for _, x := range docBest[c.Path] {
			sum += x
		}
		c.Score += dw * sum
	}
	sortByScore(candidates)
	top := candidates[:min(tops, len(candidates))]
	scores := make([]float64, len(top))
	for i, t := range top {
		scores[i] = t.Score
	}
	for _, c := range candidates {
		title := c.features(q).title
		for i, t := range top {
			if len(title) > 0 && c.Path != t.Path && c.Score < scores[i] && !containsRun(t.features(q).title, title) && containsRun(t.terms, title) {
				c.Score += mw * (scores[i] - c.Score)
				break
			}
		}
	}
}

type match struct {
	at, k int
	exact bool
}
type feats struct {
	ms    [2][]match
	title []string
}

func (c *candidate) features(q *question) *feats {
	if c.f != nil {
		return c.f
	}
	f := &feats{}
	for fi, terms := range [][]string{c.terms, q.analyzer.terms(c.setting())} {
		for at, t := range terms {
			for i, k := range q.keywords {
				if k.matches(t) {
					f.ms[fi] = append(f.ms[fi], match{at, i, t == k.term})
				}
			}
		}
	}
	name, _, _ := strings.Cut(c.title(), " (")
	f.title = q.analyzer.terms(name)
	c.f = f
	return f
}

func containsRun(terms, run []string) bool {
	for i := 0; i+len(run) <= len(terms); i++ {
		if terms[i] == run[0] && slices.Equal(terms[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
