package localtools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/localtools/excerpt"
	"docagent/localtools/index"
	"docagent/localtools/rank"
	"docagent/localtools/source"
	"docagent/localtools/terms"
)

// ErrNoEvidence means that the sources hold no document but the text and its copies.
var ErrNoEvidence = errors.New("there is no document to check against but the text itself")

// Evidence is the documents that a text is checked against: all but the text itself
// and its copies. It is an [agent.Sources], and is safe for concurrent use.
type Evidence struct {
	docs    *Docs
	text    fingerprint
	leftOut func(path string)

	mu  sync.Mutex
	all listing
	// compared has the paths that have been compared with the text.
	compared map[string]bool
}

// EvidenceFor returns the documents as evidence for the claims of a text. leftOut hears of each copy that a search meets.
func (d *Docs) EvidenceFor(ctx context.Context, text string, leftOut func(path string)) (*Evidence, error) {
	all, err := d.sources.walk(ctx)
	return &Evidence{docs: d, all: all, text: fingerprintOf(text), compared: map[string]bool{}, leftOut: leftOut}, err
}

// IsCopyOf reports whether the document is the text, or nearly so.
func (d Document) IsCopyOf(ctx context.Context, text string) bool {
	return fingerprintOf(text).isCopy(d.all.lines(ctx, d.Path))
}

// Find searches for a claim and for each of its parts.
func (e *Evidence) Find(ctx context.Context, claim agent.Claim) (agent.Matches, error) {
	const claimHits, partHits, longestQuery = 12, 2, 1500
	text := fmt.Sprintf("%.*s", longestQuery, claim.Text)
	found, err := e.search(ctx, rank.Query{Text: text, Limit: claimHits, ForExcerpts: true})
	if err != nil {
		return nil, err
	}
	hits, queries, weights := found.Hits, clausesOf(text), terms.Weights{}
	maps.Copy(weights, found.Weights)
	if claim.Context != "" {
		queries = append(queries, claim.Context+" "+text)
	}
	for _, query := range queries {
		more, err := e.search(ctx, rank.Query{Text: query, Limit: partHits, ForExcerpts: true})
		if err != nil {
			return nil, err
		}
		for _, hit := range more.Hits {
			if !slices.ContainsFunc(hits, func(h rank.Hit) bool { return h.Location() == hit.Location() && h.Offset == hit.Offset }) {
				hits = append(hits, hit)
			}
		}
		const contextShare = 0.3 // of its weight, for a word that the claim itself lacks
		for keyword, weight := range more.Weights {
			if weights[keyword] == 0 {
				weights[keyword] = contextShare * weight
			}
		}
	}
	return func(bytes int) []display.Excerpt {
		// Only a listing or a line that is far longer than the room is cut.
		return display.Fit(excerpt.Evidence(hits, weights, bytes), 4*bytes, sentSize, rank.Query{Text: text}.Excerpt)
	}, nil
}

// clausesOf returns the parts of a claim that says several things, which the sources may state far apart.
func clausesOf(claim string) (clauses []string) {
	const joiners lang.Words = "and but while whereas which although because und aber et mais y pero"
	const shortest, most = 4, 5
	words, start := strings.Fields(claim), 0
	for i := shortest; i+shortest <= len(words) && len(clauses) < most-1; i++ {
		if i-start >= shortest && (joiners.Has(words[i]) || strings.HasSuffix(words[i-1], ",") || strings.HasSuffix(words[i-1], ";")) {
			clauses, start = append(clauses, strings.Join(words[start:i], " ")), i
		}
	}
	if clauses == nil {
		return nil
	}
	return append(clauses, strings.Join(words[start:], " "))
}

// search starts again if it meets a copy of the text, which may have hidden a source that says the same.
func (e *Evidence) search(ctx context.Context, query rank.Query) (found rank.Found, err error) {
	for all := e.withoutCopies(ctx, nil); len(all.files) > 0; {
		found, err = e.docs.search(ctx, all, query)
		rest := e.withoutCopies(ctx, found.Hits)
		if err != nil || len(rest.files) == len(all.files) {
			return found, err
		}
		all = rest
	}
	return found, ErrNoEvidence
}

// withoutCopies returns the documents but for the copies among these hits and all earlier ones.
func (e *Evidence) withoutCopies(ctx context.Context, hits []rank.Hit) listing {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, hit := range hits {
		if !e.compared[hit.Path] && e.text.isCopy(e.docs.lines(ctx, hit.Path)) {
			e.all = e.all.without(hit.Path)
			e.leftOut(hit.Path)
		}
		e.compared[hit.Path] = true
	}
	return e.all
}

// without returns the listing with one file less.
func (l listing) without(path string) listing {
	var parts []index.Part
	for _, part := range l.parts {
		files := slices.DeleteFunc(slices.Clone(part.Files), func(file source.File) bool { return part.Prefix+file.Path == path })
		part.Files, part.Subset = files, part.Subset || len(files) < len(part.Files)
		if len(files) > 0 {
			parts = append(parts, part)
		}
	}
	return listing{files: joinFiles(parts), parts: parts}
}

// Unread names the first few documents, and parts of documents, that could not be read.
func (e *Evidence) Unread(ctx context.Context) (unread []string, err error) {
	const enough = 10
	for _, file := range e.withoutCopies(ctx, nil).files {
		switch {
		case len(unread) >= enough || ctx.Err() != nil:
			return unread, ctx.Err()
		case file.Missed:
			unread = append(unread, file.Path+": "+file.Skipped)
		case e.docs.refusal(file) == "":
			parts, isIncomplete := Document{Entry: Entry{Path: file.Path}, all: e.docs}.Unread(ctx)
			if isIncomplete {
				parts = append(parts, file.Path)
			}
			unread = append(unread, parts...)
		}
	}
	return unread, nil
}
