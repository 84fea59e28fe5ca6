package index

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

	"docagent/internal/passage"
)

const (
	// shortlistKeywords is how many of the rarest keywords pick the shortlist.
	shortlistKeywords = 32
	// smallIndex is the number of passages up to which no word is costly.
	smallIndex = 2000

	// inFolder takes a path, which may be empty. "0" is the character after "/".
	inFolder = `(?1 = '' OR path = ?1 OR path > ?1 || '/' AND path < ?1 || '0')`
)

func (v view) search(ctx context.Context, query Query) ([]passage.Passage, error) {
	query.Limit = min(query.Limit, v.passages)
	if query.Limit <= 0 || strings.TrimSpace(query.Text) == "" {
		return nil, nil
	}
	q := parseQuestion(query.Text)
	// Only a literal search can find a query without words, such as "=>".
	if query.Exact || len(q.keywords) == 0 {
		candidates, err := v.findLiteral(ctx, q, query)
		return choose(candidates, query), err
	}
	if err := v.weigh(q); err != nil {
		return nil, err
	}
	candidates, err := v.findKeywords(ctx, q, query)
	rank(q, candidates, v.passages)
	return choose(candidates, query), err
}

// weigh finds out how rare each keyword is.
func (v view) weigh(q *question) error {
	count, err := v.tx.Prepare(`SELECT count(*) FROM terms WHERE terms MATCH ?`)
	if err != nil {
		return err
	}
	for i := range q.keywords {
		k := &q.keywords[i]
		if err := count.QueryRow(phrase(k.term)).Scan(&k.passages); err != nil {
			return err
		}
		k.weight = k.share * rarity(k.passages, v.passages)
		if family := familyPhrase(k.term); family != phrase(k.term) {
			if err := count.QueryRow(family).Scan(&k.passages); err != nil {
				return err
			}
		}
		k.familyWeight = k.share * rarity(k.passages, v.passages)
	}
	return nil
}

// expression joins the keywords that are worth looking up. A common one costs
// much and decides little, so it is left to rank if rarer ones match enough.
func (v view) expression(keywords []keyword, query Query) string {
	keywords = slices.Clone(keywords)
	slices.SortStableFunc(keywords, func(a, b keyword) int { return a.passages - b.passages })
	var phrases []string
	matches := 0
	for _, k := range keywords {
		common := k.passages > max(v.passages/4, smallIndex)
		enough := matches > max(shortlistGroups, query.Limit) && query.In == "" // they may all lie elsewhere
		if common && enough || len(phrases) == shortlistKeywords {
			break
		}
		if k.passages > 0 {
			phrases, matches = append(phrases, familyPhrase(k.term)), matches+k.passages
		}
	}
	return strings.Join(phrases, " OR ")
}

// findKeywords returns the passages that FTS5 likes best.
func (v view) findKeywords(ctx context.Context, q *question, query Query) ([]*candidate, error) {
	expression := v.expression(q.keywords, query)
	if expression == "" {
		return nil, nil
	}
	load, err := v.tx.Prepare(selectPassages + `WHERE p.id = ?`)
	if err != nil {
		return nil, err
	}
	list := newShortlist(q, query)
	// With a large LIMIT, SQLite would sort in a B-tree, which is slower.
	err = v.each(`SELECT rowid FROM terms WHERE terms MATCH ?2
		AND (?1 = '' OR rowid`+toDocument+` IN (SELECT id FROM documents WHERE `+inFolder+`))
		ORDER BY bm25(terms, 2, 1)`, []any{query.In, expression}, func(rows *sql.Rows) error {
		var id int64
		if err := cmp.Or(rows.Scan(&id), ctx.Err()); err != nil || !list.wants(id) {
			return err
		}
		_, p, err := scanPassage(load.QueryRow(id).Scan)
		if err == nil && list.add(id, p) {
			return errEnough
		}
		return err
	})
	return list.candidates, err
}

// choose sorts candidates and keeps the first of each group.
func choose(candidates []*candidate, query Query) []passage.Passage {
	slices.SortFunc(candidates, byScore)
	var hits []passage.Passage
	place := make(map[int64]int)
	for _, c := range candidates {
		i, seen := place[c.group]
		switch {
		case !seen && len(hits) < query.Limit:
			place[c.group] = len(hits)
			c.Score = math.Ceil(c.Score*1000) / 1000
			hits = append(hits, c.Passage)
		case seen && c.Path != hits[i].Path:
			hits[i].Twins = append(hits[i].Twins, c.Path)
		}
	}
	return hits
}

func byScore(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path), cmp.Compare(a.id, b.id))
}
