package index

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// findLiteral reads every passage, as a literal may begin or end inside a word.
// Passages rank by how often they hold it, and twice that in the very case.
func (v view) findLiteral(ctx context.Context, q *question, query Query) (_ []*candidate, all tally, err error) {
	literal := strings.TrimSpace(query.Text)
	folded := foldCase(literal)
	list := newShortlist(q, query)
	keep := list.capacity()

	var found []*candidate
	var previous record
	var lastPath string // of the last match
	// CROSS JOIN makes SQLite go by document, and so pass over those that do not
	// count. Each column costs time, so the rest are loaded for the best alone.
	err = v.each(`SELECT p.id, path, start_offset, text FROM documents d CROSS JOIN passages p ON `+ofDocument+`
		WHERE `+inFolder+` AND (?2 = '' OR d.id IN (SELECT value FROM json_each(?2)))
		ORDER BY d.id, p.id`, []any{query.In, v.only}, func(rows *sql.Rows) error {
		var id int64
		var p record
		err := rows.Scan(&id, &p.Path, &p.Offset, &p.Text)
		hit := withLead(previous, p, len(literal)-1)
		previous = p
		if count := strings.Count(foldCase(hit.Text), folded); count > 0 {
			if hit.Offset != p.Offset && strings.Count(foldCase(p.Text), folded) == count {
				hit = p
			}
			all.matches, all.passages = all.matches+count, all.passages+1
			if p.Path != lastPath {
				all.documents, lastPath = all.documents+1, p.Path
			}
			hit.Score = 1 + math.Log(float64(count+strings.Count(hit.Text, literal)))
			found = append(found, &candidate{record: hit, id: id})
		}
		if len(found) == 2*keep {
			found = best(found, keep, query.PerDocument)
		}
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return nil, all, err
	}
	load, err := v.tx.Prepare(selectPassage)
	if err != nil {
		return nil, all, err
	}
	for _, c := range best(found, keep, query.PerDocument) {
		_, p, err := scanPassage(load.QueryRow(c.id).Scan)
		if err != nil {
			return nil, all, err
		}
		if p.Offset, p.Text, p.Score = c.Offset, c.Text, c.Score; list.add(c.id, p) {
			break
		}
	}
	return list.candidates, all, nil
}

// best keeps the count best candidates, with one for each document if asked.
func best(candidates []*candidate, count int, perDocument bool) []*candidate {
	slices.SortFunc(candidates, byScore)
	kept, seen := candidates[:0], make(map[string]bool)
	for _, c := range candidates {
		if len(kept) < count && (!perDocument || !seen[c.Path]) {
			kept, seen[c.Path] = append(kept, c), true
		}
	}
	return kept
}

// withLead puts up to size bytes of the passage before in front of p, if p
// begins in the middle of a line: a literal may lie across the cut.
func withLead(before, p record, size int) record {
	if p.Offset == 0 || before.Path != p.Path {
		return p
	}
	// The line's earlier pieces must end where p begins: blank ones are in no passage.
	lineStart := strings.LastIndexByte(before.Text, '\n') + 1
	reach := len(before.Text) - lineStart
	if lineStart == 0 {
		reach += before.Offset
	}
	if reach != p.Offset {
		return p
	}
	lead := strings.ToValidUTF8(before.Text[len(before.Text)-min(size, p.Offset, len(before.Text)):], "")
	p.Offset, p.Text = p.Offset-len(lead), lead+p.Text
	return p
}

func foldCase(text string) string {
	return strings.ToLower(norm.NFC.String(text))
}
