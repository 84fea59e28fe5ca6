package agent

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

func TestUnseenPicturesAreThoseThatNoLookCovers(t *testing.T) {
	on := func(page, line int, text, omitted string) display.Excerpt {
		return display.Excerpt{Passage: passage.Passage{Path: "a.pdf", Page: page, StartLine: line, Text: text}, Omitted: omitted}
	}
	shown := []display.Excerpt{
		on(1, 3, "Sales\n[picture]", ""),
		on(2, 20, "Costs", display.PictureNote),
		on(3, 40, "[picture: A long caption.", ""),
		on(4, 60, "Staff", display.PictureNote),
		on(5, 80, "See the [picture] above.", ""),
		on(6, 90, "[picture]\n"+passage.UnreadScan, ""),
	}
	seen := passage.Passage{Path: "a.pdf", Page: 4, StartLine: 55, EndLine: 70, Picture: true}
	shown = append(shown, display.Excerpt{Passage: seen})
	var log pictureLog

	unseen, failure := log.unseen(shown, true)
	if got, want := placesOf(unseen...), []string{"a.pdf (pages 1, 2, 3, 6)"}; !slices.Equal(got, want) || len(unseen) != 4 || failure != nil {
		t.Errorf("got %q and %v, want %q", got, failure, want)
	}
	if unseen, _ := log.unseen(shown, false); unseen != nil {
		t.Errorf("an answer that was found lacks %v", unseen)
	}
	log.add(look{passage: seen})
	if unseen, _ := log.unseen(shown, true); unseen != nil {
		t.Errorf("a model that chose its picture lacks %v", unseen)
	}
}

func TestOnlyAPictureThatWasNeededFailsARun(t *testing.T) {
	page := func(number int, text string) passage.Passage {
		return passage.Passage{Path: "a.pdf", Page: number, StartLine: number, EndLine: number, Text: text}
	}
	seen := look{passage: page(1, "A chart.")}
	seen.passage.Picture = true
	failed := look{passage: page(1, ""), err: errors.New("rate limited")}
	mark, words := page(2, "[picture]"), page(3, "Sales")
	for name, test := range map[string]struct {
		looks        []look
		shown, whole []passage.Passage
		lacks, fails bool
	}{
		"a picture beside text":                {shown: []passage.Passage{mark, words}, lacks: true},
		"the same in a whole read":             {whole: []passage.Passage{mark, words}, lacks: true},
		"nothing but a picture":                {shown: []passage.Passage{mark}, lacks: true, fails: true},
		"an answer from a mark alone":          {shown: []passage.Passage{mark}, fails: true},
		"a whole read of pictures":             {whole: []passage.Passage{mark}, lacks: true, fails: true},
		"one page of a scan":                   {looks: []look{seen}, shown: []passage.Passage{seen.passage, page(2, passage.UnreadScan)}, lacks: true, fails: true},
		"a look that failed":                   {looks: []look{failed}, fails: true},
		"and then gave the answer":             {looks: []look{failed, seen}},
		"a second question that got no answer": {looks: []look{seen, failed}, lacks: true, fails: true},
	} {
		log := pictureLog{looks: test.looks, readWhole: display.Of(test.whole...)}
		if _, failure := log.unseen(display.Of(test.shown...), test.lacks); (failure != nil) != test.fails {
			t.Errorf("%s: %v", name, failure)
		}
	}
}

func TestARefusalToSeeIsToldFromAnAnswer(t *testing.T) {
	for reply, refuses := range map[string]bool{
		"NO PICTURE": true, "`NO PICTURE`": true, "No picture.": true, "I cannot see any image. NO PICTURE": true,
		"No picture of a cat is on the page.": false, "The second slot has no picture.": false,
	} {
		if saysNoPicture(reply) != refuses {
			t.Errorf("%q counts as a refusal: %v", reply, !refuses)
		}
	}
}

func TestAnUnreadScanPointsToTheToolThatIsOnOffer(t *testing.T) {
	scan := Result{Passages: display.Of(passage.Passage{Path: "a.pdf", Text: passage.UnreadScan})}
	canLook := toolbox{definitions: []Definition{{Name: ViewTool, Job: Views}}}
	if got := canLook.withScanAdvice(scan).Text; !strings.Contains(got, ViewTool) {
		t.Errorf("got %q", got)
	}
	if got := (toolbox{}).withScanAdvice(scan).Text + canLook.withScanAdvice(Result{}).Text; got != "" {
		t.Errorf("with no tool or no scan, got %q", got)
	}
}
