package localtools

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"docagent/internal/passage"
	"docagent/localtools/index"
)

// partShare is how much of the best score the best hit for each part of a question gets.
const partShare = 0.9

// aim searches for a question, and gives each of its parts a hit among the first.
func (d *Docs) aim(ctx context.Context, all listing, query index.Query) (index.Found, error) {
	found, err := d.search(ctx, all, query)
	if err != nil || found.Literal || len(found.Hits) == 0 {
		return found, err
	}
	var parts []index.Query
	questions := index.Questions(query.Text)
	for i, question := range questions {
		part := query
		part.Text, part.Earlier, part.Limit = question, slices.Concat(query.Earlier, questions[:i]), 1
		parts = append(parts, part)
	}
	each, err := d.searchEach(ctx, all, parts)
	if err != nil || len(each) == 0 {
		return found, err
	}
	least := math.Ceil(partShare*found.Hits[0].Score*1000) / 1000
	for _, part := range each {
		if len(part.Hits) == 0 {
			continue
		}
		hit := part.Hits[0]
		hit.Score = least
		found.Hits = slices.DeleteFunc(found.Hits, func(other passage.Passage) bool {
			same := holds(hit, other) || query.PerDocument && other.Path == hit.Path
			if same {
				hit.Score = max(hit.Score, other.Score)
			}
			return same
		})
		found.Hits, found.Coverage = append(found.Hits, hit), max(found.Coverage, part.Coverage)
		maps.Copy(part.Weights, found.Weights)
		found.Weights = part.Weights
	}
	slices.SortStableFunc(found.Hits, func(a, b passage.Passage) int { return cmp.Compare(b.Score, a.Score) })
	if len(found.Hits) > query.Limit {
		found.Hits, found.Partial = found.Hits[:query.Limit], true
	}
	return found, nil
}

// topicHits returns the best passages for each topic of a question, taking turns
// so that every topic has its best before any has a second.
func (d *Docs) topicHits(ctx context.Context, all listing, question string, topics []string, room int) ([]passage.Passage, error) {
	const perTopic, mostTopics, leastBytes = 3, 50, 500
	topics = topics[:min(len(topics), mostTopics)]
	var queries []index.Query
	for _, topic := range topics {
		// The question says where to look, as in "from the income statement", but may not name the topic at all.
		queries = append(queries,
			index.Query{Text: topic + " " + question, Limit: perTopic, Sizes: true},
			index.Query{Text: topic, Limit: perTopic - 1, Sizes: true})
	}
	each, err := d.searchEach(ctx, all, queries)
	if err != nil {
		return nil, err
	}
	rounds := make([][]passage.Passage, perTopic)
	for i, query := range queries {
		for rank, hit := range each[i].Hits[:min(len(each[i].Hits), query.Limit)] {
			round := rank + perTopic - query.Limit
			rounds[round] = append(rounds[round], query.Excerpt(hit, max(room/len(topics)*3/4, leastBytes)))
		}
	}
	var hits []passage.Passage
	for _, hit := range slices.Concat(rounds...) {
		if !slices.ContainsFunc(hits, func(p passage.Passage) bool { return holds(p, hit) }) {
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

func (d *Docs) searchEach(ctx context.Context, all listing, queries []index.Query) (each []index.Found, err error) {
	each = make([]index.Found, len(queries))
	for i := 0; i < len(queries) && err == nil; i++ {
		each[i], err = d.search(ctx, all, queries[i])
	}
	return each, err
}

// holds reports whether inner is a part of outer.
func holds(outer, inner passage.Passage) bool {
	return outer.Path == inner.Path && outer.StartLine <= inner.StartLine && inner.EndLine <= outer.EndLine && outer.Offset == inner.Offset
}
