package localtools

import (
	"context"
	"slices"

	"docagent/internal/passage"
	"docagent/localtools/index"
)

// topicHits returns the best passages for each topic of a question, taking turns
// so that every topic has its best before any has a second.
func (d *Docs) topicHits(ctx context.Context, all listing, question string, topics []string, room int) ([]passage.Passage, error) {
	const perTopic, mostTopics, leastBytes = 3, 50, 500
	topics = topics[:min(len(topics), mostTopics)]
	rounds := make([][]passage.Passage, perTopic)
	for _, topic := range topics {
		// The question says where to look, as in "from the income statement", but may not name the topic at all.
		for i, text := range []string{topic + " " + question, topic} {
			query := index.Query{Text: text, Limit: perTopic - i, Sizes: true}
			found, err := d.search(ctx, all, query)
			if err != nil {
				return nil, err
			}
			for rank, hit := range found.Hits[:min(len(found.Hits), query.Limit)] {
				rounds[rank+i] = append(rounds[rank+i], query.Excerpt(hit, max(room/len(topics)*3/4, leastBytes)))
			}
		}
	}
	var hits []passage.Passage
	for _, hit := range slices.Concat(rounds...) {
		if !slices.ContainsFunc(hits, func(p passage.Passage) bool {
			return p.Path == hit.Path && p.StartLine <= hit.StartLine && hit.EndLine <= p.EndLine && p.Offset == hit.Offset
		}) {
			hits = append(hits, hit)
		}
	}
	return hits, nil
}
