package localtools

import (
	"encoding/json"

	"docagent/internal/passage"
	"docagent/localtools/index"
)

// minExcerptBytes is the least text that is worth showing of any hit but the best.
const minExcerptBytes = 300

// fit returns the first hits that fit in room, the last perhaps as an excerpt.
func fit(query index.Query, hits []passage.Passage, room int) []passage.Passage {
	var fitted []passage.Passage
	for _, hit := range hits {
		shown := hit
		for size := len(hit.Text); passageSize(shown) > room; {
			size = min(size*9/10, room)
			if size <= 0 || size < minExcerptBytes && len(fitted) > 0 {
				return fitted
			}
			shown = query.Excerpt(hit, size)
		}
		fitted = append(fitted, shown)
		room -= passageSize(shown)
	}
	return fitted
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
