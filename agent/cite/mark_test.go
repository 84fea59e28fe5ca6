package cite

import (
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

func TestMarksPointAtTheirEvidence(t *testing.T) {
	var s Shown
	limits := excerptOf("a.md", 10, "# Limits\nSee [the 900 rule](https://a.test/900)\\.\nA [call](https://a.test/) times out after 900 seconds\\.")
	limits.Plain = true
	s.Add(3, limits)
	s.Add(4, excerptOf("b.md", 1, "The fee is $75."))
	s.Add(5, excerptOf("c.md", 1, "Nothing."))
	answer := s.Check("A call times out after 900 seconds [3:12]. The fee is $75 [5].")
	marks := answer.Marks()
	if len(marks) != 2 {
		t.Fatalf("got %+v", marks)
	}
	if m, text := marks[0], answer.Citations[0].Text; m.Verdict != Checked || m.Citation != 1 || text[m.From:] != `900 seconds\.` {
		t.Errorf("got %+v in %q", m, text)
	}
	if m := marks[1]; m.Verdict != Unsupported || m.Citation != 0 || m.Reason != "it stands in [b.md:1], which is not cited for it" {
		t.Errorf("got %+v", m)
	}
}

func TestAMarkIsOnTheRightOneOfEqualFigures(t *testing.T) {
	for _, tc := range []struct{ text, reply, want string }{
		{"See [the guide](https://a.test/s3/3) and wait 3 days for it.", "Wait 3 days [1].", "3 days for it."},
		{"Physics gained 7% and music gained 7% in all.", "Music gained 7% [1].", "7% in all."},
	} {
		var s Shown
		source := excerptOf("a.md", 1, tc.text)
		source.Plain = true
		s.Add(1, source)
		if got := tc.text[s.Check(tc.reply).Marks()[0].From:]; got != tc.want {
			t.Errorf("%q is marked at %q", tc.reply, got)
		}
	}
}

func TestAPictureIsNotThePagesText(t *testing.T) {
	var s Shown
	words := excerptOf("a.pdf", 10, "Stock performance\n[picture]")
	words.Page = 4
	s.Add(1, words)
	seen := passage.Passage{Path: "a.pdf", StartLine: 8, EndLine: 30, Page: 4, Picture: true, Verbatim: true, Text: "A line chart.\nIt ends near $310."}
	s.Add(2, display.Excerpt{Passage: seen})
	for reply, isPicture := range map[string]bool{
		"It shows stock performance [a.pdf:10].":    false,
		"It shows stock performance [a.pdf, p. 4].": false,
		"It ends near $310 [2].":                    true,
		"It ends near $310 [2:9].":                  true,
		"It ends near $310 [a.pdf:8-30].":           true,
		"It ends near $310 [a.pdf:8-30 (picture)].": true,
	} {
		answer := s.Check(reply)
		if len(answer.Citations) != 1 || answer.Unsupported != nil || answer.Invented != nil {
			t.Fatalf("%q: got %+v", reply, answer)
		}
		if c := answer.Citations[0]; c.Picture != isPicture || isPicture && c.Text != seen.Text {
			t.Errorf("%q: got %+v", reply, c)
		}
	}
	if got := s.Check("It ends near $310 [2].").ByPath; got != "It ends near $310 [a.pdf:8-30 (picture)]." {
		t.Errorf("got %q", got)
	}
}
