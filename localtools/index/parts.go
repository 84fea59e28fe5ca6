package index

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docagent/localtools/source"
)

// A Part is the share of a corpus that one index holds.
type Part struct {
	Index *Index
	Files []source.File
	// Subset says that the folder has more files than Files. Whatever the index
	// holds of those is kept for another day, and takes no part in a search.
	Subset bool
	// Prefix comes before the paths of Files in hits and in [Query.In].
	Prefix string

	// in is the path among Files that a search keeps to, if any.
	in string
}

// Search finds the best hits in all the parts. Words weigh by how rare they are
// in the whole.
func Search(ctx context.Context, parts []Part, query Query) (Found, error) {
	q := parseQuestion(query.Text)
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].in = parts[i].within(query).In
	}
	if !q.isLiteral(query) {
		q.places = placesIn(q.text)
		q.follow(query.Earlier)
		if q.findNames(parts); q.asksForWholeFile() {
			q.places = append(q.places, place{page: documentStart})
		}
	}
	// No two indexes are held at once, so processes that share some cannot deadlock.
	var found [][]*candidate
	var all tally
	find := func(v view, part Part) error {
		candidates, own, err := v.find(ctx, q, part, part.within(query))
		if err == nil && query.Sizes {
			err = v.measure(candidates)
		}
		if err == nil {
			found = append(found, candidates)
			all = all.plus(own)
		}
		return err
	}
	var total census
	for _, part := range parts {
		before := total
		err := part.Index.view(ctx, part, func(v view) (err error) {
			if total, err = v.count(q, part, query, before); err != nil {
				return err
			}
			if q.weigh(total); len(parts) == 1 {
				return find(v, part)
			}
			return nil
		})
		if err != nil {
			return Found{}, err
		}
	}
	for _, part := range parts[len(found):] {
		if err := part.Index.view(ctx, part, func(v view) error { return find(v, part) }); err != nil {
			return Found{}, err
		}
	}
	s := search{q, query, parts, merge(q, query, parts, found)}
	if !q.isLiteral(query) {
		if err := s.refine(ctx); err != nil {
			return Found{}, err
		}
	}
	hits, covered := choose(s.candidates, query)
	if query.Sizes && len(hits) > 0 && !q.isLiteral(query) {
		if err := s.addSequel(ctx, &hits[0]); err != nil {
			return Found{}, err
		}
	}
	partial := covered < all.passages
	if query.PerDocument {
		partial = covered < all.documents
	}
	return Found{
		Hits: hits, Partial: partial || all.atLeast, Matches: all.matches, Documents: all.documents, AtLeast: all.atLeast,
		Literal: q.isLiteral(query), Coverage: coverage(q, s.candidates), Skipped: total.skipped, Weights: q.weights(),
	}, nil
}

// within spells query.In as the part's index does.
func (p Part) within(query Query) Query {
	if strings.HasPrefix(p.Prefix, query.In+"/") {
		query.In = ""
	}
	query.In = strings.TrimPrefix(query.In, p.Prefix)
	return query
}

// narrowed returns the subset of the part that a search keeps to.
func (p Part) narrowed() Part {
	if p.in != "" {
		p.Files, p.Subset = slices.DeleteFunc(slices.Clone(p.Files), func(file source.File) bool { return !p.covers(file.Path) }), true
	}
	return p
}

func (p Part) covers(path string) bool {
	rest, ok := strings.CutPrefix(path, p.in)
	return p.in == "" || ok && (rest == "" || rest[0] == '/')
}

// merge makes one shortlist of each part's, so that twins meet across parts.
func merge(q *question, query Query, parts []Part, found [][]*candidate) []*candidate {
	var all []*candidate
	for i, candidates := range found {
		for _, c := range candidates {
			c.Path, c.prefixBytes = parts[i].Prefix+c.Path, len(parts[i].Prefix)
		}
		all = append(all, candidates...)
	}
	if len(found) == 1 {
		return all
	}
	// Each index numbers its documents from 1.
	documents := make(map[string]int64)
	for _, c := range all {
		if documents[c.Path] == 0 {
			documents[c.Path] = int64(len(documents) + 1)
		}
		c.group = documents[c.Path]
		c.id = c.group<<passageBits | c.id&lastPlace
	}
	ranked := !q.isLiteral(query)
	if ranked {
		rank(q, all, q.passages)
	}
	slices.SortFunc(all, byScore)
	list := newShortlist(q, query)
	for _, c := range all {
		if list.add(c.id, c.record) {
			break
		}
	}
	return list.candidates
}

// narrow keeps v to files, and reports whether it holds them all as they are now.
func (v *view) narrow(files []source.File) (fresh bool, err error) {
	lookUp, err := v.tx.Prepare(`SELECT id, stamp, passages, skipped FROM documents WHERE path = ?`)
	if err != nil {
		return false, err
	}
	fresh, v.passages, v.skipped = true, 0, 0
	ids := make([]int64, 0, len(files))
	for _, file := range files {
		var id int64
		var stamp sql.NullInt64
		var passages int
		var skipped string
		if err := lookUp.QueryRow(file.Path).Scan(&id, &stamp, &passages, &skipped); errors.Is(err, sql.ErrNoRows) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		fresh = fresh && stamp.Valid && stamp.Int64 == file.Stamp
		ids, v.passages = append(ids, id), v.passages+passages
		if skipped != "" {
			v.skipped++
		}
	}
	only, err := json.Marshal(ids)
	v.only = string(only)
	return fresh, err
}

// keeps reports whether a document that is not among the part's files stays in the index.
func (p Part) keeps(path string) bool {
	if !p.Subset {
		return false
	}
	if !p.covers(path) {
		return true
	}
	_, err := os.Lstat(filepath.Join(p.Index.config.Folder, path))
	return !errors.Is(err, fs.ErrNotExist)
}
