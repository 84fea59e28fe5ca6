package index

import "docagent/internal/passage"

// Weights says how rare each keyword of a query is. A key stands for all the forms of a word.
type Weights map[string]float64

func (q *question) weights() Weights {
	weights := make(Weights, len(q.keywords))
	for _, k := range q.keywords {
		if k.passages > 0 && k.familyWeight > 0 {
			weights[familyOf(k.term)] = max(weights[familyOf(k.term)], k.familyWeight)
		}
	}
	return weights
}

// Finder returns a function that lists the keys of w that a text has, in order
// and with repeats. It is not safe for concurrent use.
func (w Weights) Finder() func(text string) []string {
	analyzer := newAnalyzer()
	for family := range w {
		analyzer.initials = append(analyzer.initials, family[0])
	}
	return func(text string) (found []string) {
		for token := range analyzer.tokens(text) {
			if family := familyOf(token.term); w[family] > 0 {
				found = append(found, family)
			}
		}
		return found
	}
}

// measure gives each candidate the size of its document, which is where its last passage ends.
func (v view) measure(candidates []*candidate) error {
	last, err := v.tx.Prepare(`SELECT end_line, page FROM passages WHERE id <= ? ORDER BY id DESC LIMIT 1`)
	if err != nil {
		return err
	}
	sizes := make(map[int64]passage.Size)
	for _, c := range candidates {
		lastID := c.id | lastPlace
		size, known := sizes[lastID]
		if !known {
			if err := last.QueryRow(lastID).Scan(&size.Lines, &size.Pages); err != nil {
				return err
			}
			sizes[lastID] = size
		}
		c.Size = size
	}
	return nil
}
