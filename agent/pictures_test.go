package agent

import (
	"slices"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

func TestUnseenPicturesAreThoseThatNoLookCovers(t *testing.T) {
	on := func(page, line int, text, omitted string) display.Excerpt {
		return display.Excerpt{Passage: passage.Passage{Path: "a.pdf", Page: page, StartLine: line, Text: text}, Omitted: omitted}
	}
	r := &run{}
	r.history.add(entry{found: Result{Passages: []display.Excerpt{
		on(1, 3, "Sales\n[picture]", ""),
		on(2, 20, "Costs", display.PictureNote),
		on(3, 40, "[picture: A long caption.", ""),
		on(4, 60, "Staff", display.PictureNote),
		on(5, 80, "See the [picture] above.", ""),
	}}})
	r.pictures.add(look{View: View{Digest: "1"}, passage: passage.Passage{Path: "a.pdf", Page: 4, StartLine: 55, EndLine: 70}})

	unseen, _ := r.unseenPictures(true)
	if got, want := placesOf(unseen...), []string{"a.pdf (pages 1, 2, 3)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if unseen, _ := r.unseenPictures(false); unseen != nil {
		t.Errorf("an answer that was found lacks %v", unseen)
	}
}
