package excerpt

import (
	"slices"
	"strings"

	"docagent/internal/passage"
)

// isPicture reports whether u is the mark of a picture, or the first sentence of one with a long caption.
func (u *unit) isPicture() bool {
	line, _, _ := strings.Cut(u.piece.Text[u.start:], "\n")
	return passage.IsPictureMark(line)
}

// endsOfPagesWithPictures returns the last unit that is shown of each page that has pictures, none of which is shown.
// Unless they are asked about, only the page of a best hit counts.
func (d document) endsOfPagesWithPictures(isShown map[*unit]bool, wantsPicture bool) (ends []*unit) {
	for from, to := 0, 0; from < len(d); from = to {
		var last *unit
		var pictures []*unit
		isWanted := wantsPicture
		for ; to < len(d) && d[to].Page == d[from].Page; to++ {
			isWanted = isWanted || d[to].isBest
			for _, u := range d[to].units {
				if isShown[u] {
					last = u
				}
				if u.isPicture() {
					pictures = append(pictures, u)
				}
			}
		}
		if isWanted && d[from].Page > 0 && last != nil && len(pictures) > 0 && !slices.ContainsFunc(pictures, func(u *unit) bool { return isShown[u] }) {
			ends = append(ends, last)
		}
	}
	return ends
}
