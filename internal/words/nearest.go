package words

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that word may be a slip for, or "".
func Nearest(word string, names []string) string {
	best, fewest := "", min(3, len(word))
	for _, name := range names {
		if edits := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); edits < fewest {
			best, fewest = name, edits
		}
	}
	return best
}
