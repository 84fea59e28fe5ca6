package localtools

import (
	"encoding/json"

	"docagent/internal/passage"
	"docagent/localtools/index"
)

// fit returns the first hits that fit in room bytes, the last perhaps as an excerpt.
func fit(query index.Query, hits []passage.Passage, room int) []passage.Passage {
	return passage.Fit(hits, room, sentSize, query.Excerpt)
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
