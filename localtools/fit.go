package localtools

import (
	"encoding/json"

	"docagent/internal/passage"
	"docagent/localtools/excerpt"
	"docagent/localtools/index"
)

// fit returns the first hits that fit in room bytes, the last perhaps as an excerpt.
func fit(query index.Query, hits []passage.Passage, room int) []passage.Passage {
	return passage.Fit(hits, room, sentSize, query.Excerpt)
}

// excerpts returns the parts of hits that are worth their bytes, and reports whether every hit has a part.
func excerpts(query index.Query, hits []passage.Passage, weights index.Weights, room excerpt.Room) (shown []passage.Passage, complete bool) {
	shown, hitsShown := excerpt.Choose(hits, query.Text, weights, room, sentSize)
	if len(shown) == 0 { // not even the best sentence fits whole
		shown = fit(query, hits, min(room.Usual, room.Most))
		hitsShown = len(shown)
	}
	return shown, hitsShown == len(hits)
}

func passageSize(passage passage.Passage) int {
	const twoDigits = 10
	return sentSize(passage.Render(twoDigits))
}

// sentSize is what text adds to a request, where escapes can make it far longer.
func sentSize(text string) int {
	encoded, _ := json.Marshal(text) // a string always encodes
	return len(encoded) - len(`""`)
}
