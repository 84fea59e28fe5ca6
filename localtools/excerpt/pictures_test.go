package excerpt

import (
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/localtools/rank"
	"docagent/localtools/terms"
)

func TestAHitsPageShowsThatItHasAPicture(t *testing.T) {
	var hits []rank.Hit
	for i, path := range []string{"a.pdf", "b.pdf"} {
		hit := hitOf(path, 1-0.1*float64(i), "A zebra lives at "+path+". "+filler+filler+filler, "[picture: Figure 1: The paddock]", filler)
		hit.Page = 3
		hits = append(hits, hit)
	}
	for question, want := range map[string]struct{ notes, marks int }{
		"Where is the zebra?":              {notes: 1},
		"Where is the zebra in the photo?": {notes: 1, marks: 1},
	} {
		excerpts, _ := Choose(hits, question, terms.Weights{"zebra": 1}, Room{Usual: 500, Most: 9000}, byteCount)
		got := display.RenderAll(excerpts, 1)
		if strings.Count(got, display.PictureNote) != want.notes || strings.Count(got, "\t[picture: Figure 1: The paddock]\n") != want.marks {
			t.Errorf("%q should have %+v:\n%s", question, want, got)
		}
	}
}
