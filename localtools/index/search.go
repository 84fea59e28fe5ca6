package index

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	// shortlistKeywords is how many of the rarest keywords pick the shortlist.
	shortlistKeywords = 32
	// smallIndex is the number of passages up to which no word is costly.
	smallIndex = 2000

	// inFolder takes a path, which may be empty. "0" is the character after "/".
	inFolder = `(?1 = '' OR path = ?1 OR path >= ?1 || '/' AND path < ?1 || '0')`
)

// counted keeps a search of terms to the documents of [view.only], which is ?3.
const counted = `(?3 = '' OR rowid` + toDocument + ` IN (SELECT value FROM json_each(?3)))`

// isLiteral is also true of a query without words, such as "=>", as only a
// literal search can find that.
func (q *question) isLiteral(query Query) bool { return query.Exact || len(q.keywords) == 0 }

// find returns the passages that are worth ranking, and counts all that match.
func (v view) find(ctx context.Context, q *question, part Part, query Query) ([]*candidate, tally, error) {
	query.Limit = min(query.Limit, v.passages)
	switch {
	case query.Limit <= 0 || strings.TrimSpace(query.Text) == "":
		return nil, tally{}, nil
	case q.isLiteral(query):
		return v.findLiteral(ctx, q, query)
	}
	return v.findKeywords(ctx, q, part, query)
}

// A census sums up the indexes of a corpus.
type census struct {
	passages, skipped int
	// terms and families count, for each keyword, the passages that hold it.
	terms, families []int
	// borne counts the passages of the documents that have it in their paths.
	borne []int
}

// count returns others with this index added.
func (v view) count(q *question, part Part, query Query, others census) (census, error) {
	c := census{others.passages + v.passages, others.skipped + v.skipped, make([]int, len(q.keywords)), make([]int, len(q.keywords)), make([]int, len(q.keywords))}
	copy(c.terms, others.terms)
	copy(c.families, others.families)
	copy(c.borne, others.borne)
	if q.isLiteral(query) {
		return c, nil
	}
	count, err := v.tx.Prepare(`SELECT count(*) FROM terms WHERE terms MATCH ?2 AND ` + counted)
	if err != nil {
		return c, err
	}
	for i, k := range q.keywords {
		var holders int
		if err := count.QueryRow(nil, phrase(k.term), v.only).Scan(&holders); err != nil {
			return c, err
		}
		c.terms[i] += holders
		if family := familyPhrase(k.term); family != phrase(k.term) {
			if err := count.QueryRow(nil, family, v.only).Scan(&holders); err != nil {
				return c, err
			}
		}
		c.families[i] += holders
		if q.mayName(i) {
			_, passages, err := v.documentsAt(part, q.bearers[i])
			if err != nil {
				return c, err
			}
			c.borne[i] += passages
		}
	}
	return c, nil
}

// weigh works out how rare each keyword is.
func (q *question) weigh(c census) {
	q.passages = c.passages
	for i := range q.keywords {
		k := &q.keywords[i]
		k.passages = c.families[i]
		k.weight = k.share * rarity(c.terms[i], c.passages)
		k.familyWeight = k.share * rarity(c.families[i], c.passages)
	}
	q.settleNames(c)
	q.limitEarlier()
}

// expression joins the keywords that are worth looking up. A common one costs
// much and decides little, so it is left to rank if rarer ones match enough.
func (q *question) expression(query Query) (expression string, complete bool) {
	keywords := slices.Clone(q.keywords)
	slices.SortStableFunc(keywords, func(a, b keyword) int { return a.passages - b.passages })
	var phrases []string
	matches := 0
	for _, k := range keywords {
		common := k.passages > max(q.passages/4, smallIndex)
		enough := matches > max(shortlistGroups, query.Limit) && query.In == "" // they may all lie elsewhere
		if common && enough || len(phrases) == shortlistKeywords {
			return strings.Join(phrases, " OR "), false
		}
		if k.passages > 0 && k.familyWeight > 0 {
			phrases, matches = append(phrases, familyPhrase(k.term)), matches+k.passages
		}
	}
	return strings.Join(phrases, " OR "), true
}

// findKeywords returns the passages that FTS5 likes best.
func (v view) findKeywords(ctx context.Context, q *question, part Part, query Query) (_ []*candidate, all tally, err error) {
	expression, complete := q.expression(query)
	if expression == "" {
		return nil, all, nil
	}
	load, err := v.tx.Prepare(selectPassage)
	if err != nil {
		return nil, all, err
	}
	// With a large LIMIT, SQLite would sort in a B-tree, which is slower. All the
	// ids are needed for the tally, and one row of them costs less than a row each.
	var ids sql.NullString
	err = v.tx.QueryRow(`SELECT group_concat(rowid) FROM (SELECT rowid FROM terms WHERE terms MATCH ?2 AND `+counted+`
		AND (?1 = '' OR rowid`+toDocument+` IN (SELECT id FROM documents WHERE `+inFolder+`))
		ORDER BY bm25(terms, 2, 1))`, query.In, expression, v.only).Scan(&ids)
	if err != nil || !ids.Valid {
		return nil, all, err
	}
	named, _, err := v.documentsAt(part, slices.Collect(maps.Keys(q.named)))
	if err != nil {
		return nil, all, err
	}
	// Named documents get up to half of the list before the others have their turn.
	var first, rest []int64
	documents := make(map[int64]bool)
	for digits := range strings.SplitSeq(ids.String, ",") {
		id, _ := strconv.ParseInt(digits, 10, 64) // SQLite wrote it
		all.passages, documents[id>>passageBits] = all.passages+1, true
		if named[id>>passageBits] && len(first) < shortlistGroups/2 {
			first = append(first, id)
		} else {
			rest = append(rest, id)
		}
	}
	list := newShortlist(q, query)
	for _, id := range append(first, rest...) {
		if !list.wants(id) {
			continue
		}
		_, p, err := scanPassage(load.QueryRow(id).Scan)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, all, err
		}
		if list.add(id, p) {
			break
		}
	}
	all.matches, all.documents, all.atLeast = all.passages, len(documents), !complete
	return list.candidates, all, nil
}

func byScore(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path), cmp.Compare(a.id, b.id))
}
