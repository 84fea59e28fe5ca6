package cite

import (
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

func TestOwnCountNeedsAllOfWhatItCounted(t *testing.T) {
	hit := func(path string, line int, text string, change func(*display.Excerpt)) display.Excerpt {
		p := display.Excerpt{Score: 1, Passage: passage.Passage{Path: path, StartLine: line, EndLine: line + 1, Text: text, Size: passage.Size{Lines: 90}}}
		if change != nil {
			change(&p)
		}
		return p
	}
	const rows, prose = "Alder | open\nBirch | open", "Alder is open.\nSo is Birch."
	inTable := func(p *display.Excerpt) { p.TableLines = [2]int{5, 8} }
	for name, c := range map[string]struct {
		shown  []display.Excerpt
		passes bool
	}{
		"a whole section":   {[]display.Excerpt{hit("a.md", 5, prose, nil)}, true},
		"a cut section":     {[]display.Excerpt{hit("a.md", 5, prose, func(p *display.Excerpt) { p.GapAfter = true })}, false},
		"a cut list":        {[]display.Excerpt{hit("a.md", 5, "Open:\n- Alder", nil)}, false},
		"a part of a table": {[]display.Excerpt{hit("a.md", 5, rows, inTable)}, false},
		"all of a table":    {[]display.Excerpt{hit("a.md", 5, rows, inTable), hit("a.md", 7, rows, inTable)}, true},
		"several hits":      {[]display.Excerpt{hit("a.md", 5, prose, nil), hit("b.md", 5, prose, nil)}, false},
	} {
		var s Shown
		for i, p := range c.shown {
			s.Add(i+1, p)
		}
		if got := s.Check("There are 17 (my count)."); (got.Unsupported == nil) != c.passes || strings.Contains(reasonsOf(got), "only a part") == c.passes {
			t.Errorf("%s: got %q: %s", name, got.Text, reasonsOf(got))
		}
		if got := s.Check("There are 17 (my estimate)."); got.Unsupported != nil {
			t.Errorf("%s: got %q", name, got.Text)
		}
	}
}

func TestCountOfAPictureDoesNotRestOnTheTextOfItsPage(t *testing.T) {
	page := passage.Passage{Path: "plates.pdf", StartLine: 74, EndLine: 91, Text: "Figures of the cliff"}
	seen := page
	seen.Picture, seen.Text = true, "The first and the last figure show a gash."
	var s Shown
	s.Add(1, display.Excerpt{Passage: page, Score: 1, GapAfter: true})
	s.Add(2, display.Excerpt{Passage: seen})
	if got := s.Check("It is 17 (my count) [2]."); got.Unsupported != nil {
		t.Errorf("a count of the whole picture was refused: %s", reasonsOf(got))
	}
	if got := s.Check("It is 17 (my count) [1]."); got.Unsupported == nil {
		t.Errorf("a count of the cut text passed: %q", got.Text)
	}
}

func TestConstantOfAStatementIsNoEvidence(t *testing.T) {
	var s Shown
	text := passage.ConstantsPrefix + `["9876"]` + "\nmade_up,total\n9876,198760"
	s.Add(1, display.Excerpt{Passage: passage.Passage{Path: "t.csv", SQL: "SELECT 9876, sum(n) FROM t", Verbatim: true, StartLine: 1, EndLine: 3, Text: text}})
	if got := s.Check("It is 9,876 [1]."); got.Unsupported == nil {
		t.Errorf("the constant passed: %q", got.Text)
	}
	if got := s.Check("The total is 198,760 [1]."); got.Unsupported != nil {
		t.Errorf("the sum was refused: %q", got.Text)
	}
}

func TestAResultHasCellsWhateverItsFile(t *testing.T) {
	var s Shown
	s.Add(1, display.Excerpt{Passage: passage.Passage{Path: "history.md", SQL: "SELECT year, count(*) n FROM history", Verbatim: true, StartLine: 1, EndLine: 3, Text: "year,n\n2019,22\n2020,17"}})
	if got := s.Check("2019 has the most changes, with 22 [1]."); got.Unsupported != nil {
		t.Errorf("a cell was refused: %q", got.Text)
	}
}
