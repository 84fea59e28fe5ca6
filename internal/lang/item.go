package lang

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// DrawnBullets stand nowhere but before an item.
	DrawnBullets = "•◦▪▫■□●○‣⁃·∙➢➤►\uf0b7\uf0a7"
	// TypedBullets may also be signs.
	TypedBullets = "-*+–—"
)

// ItemMarker returns the bullet, the number or the letter that makes a line an item
// of a list, or "". The place is 3 for "3." and for "(c)", and 0 if the marker gives none.
func ItemMarker(line string) (marker string, place int) {
	end := strings.IndexAny(line, " \t")
	if end <= 0 {
		return "", 0
	}
	marker = line[:end]
	label := strings.Trim(marker, `\().`)
	const longestNumber = 3 // a year may end a sentence at the start of a line
	switch {
	case utf8.RuneCountInString(marker) == 1 && strings.ContainsAny(marker, DrawnBullets+TypedBullets):
		return marker, 0
	case !strings.ContainsAny(marker[end-1:], ".)"), label == "", len(label) > longestNumber:
	case IsDigit(label[0]) && strings.Trim(label, "0123456789.") == "":
		place, _ = strconv.Atoi(label) // "2.1" has none
		return marker, place
	case len(label) == 1 && 'a' <= label[0] && label[0] <= 'z':
		return marker, int(label[0]-'a') + 1
	case len(label) == 1 && strings.HasSuffix(marker, ")"): // with a stop, a capital is an initial
		return marker, 0
	}
	return "", 0
}

// IsItem reports whether a line, which may be indented, has an [ItemMarker].
func IsItem(line string) bool {
	marker, _ := ItemMarker(strings.TrimSpace(line))
	return marker != ""
}
