package excerpt

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/localtools/rank"
	"docagent/localtools/terms"
)

func hitOf(path string, score float64, lines ...string) rank.Hit {
	p := passage.Passage{Path: path, StartLine: 10, EndLine: 9 + len(lines), Text: strings.Join(lines, "\n"), Size: passage.Size{Lines: 900}}
	return rank.Hit{Excerpt: display.Excerpt{Passage: p, Score: score}}
}

func byteCount(text string) int { return len(text) }

// zebra asks about the one word "zebra".
func zebra(room int, hits ...rank.Hit) string {
	excerpts, _ := Choose(hits, "zebra", terms.Weights{"zebra": 1}, Room{Usual: room, Most: 9000}, byteCount)
	return display.RenderAll(excerpts, 1)
}

var filler = strings.Repeat("Other animals graze somewhere else during the long summer months. ", 5)

func TestWhatIsNeverPartedAndWhatIsLeftOut(t *testing.T) {
	table := hitOf("a.pdf", 1, "Animal | Weight", "Kept in 2020")
	for i := range 80 {
		table.Text += fmt.Sprintf("\n%s | %d", map[bool]string{true: "Zebra", false: "Okapi"}[i == 50], i)
	}
	table.EndLine = 91
	table.Tables = []passage.Table{{Head: []passage.Line{{Number: 10, Text: "Animal | Weight"}}, EndLine: 91}}

	for name, c := range map[string]struct {
		hit  rank.Hit
		want []string
	}{
		"a rule and its exception": {
			hitOf("a.md", 1, filler+"Visitors may feed a zebra. "+filler, "", filler, "", "However, foals must never be fed."),
			[]string{"…\n10\tVisitors may feed a zebra.\n…", "14\tHowever, foals must never be fed."},
		},
		"an item, the remark under it and the rest of its list": {
			hitOf("a.md", 1, filler, "", "+ Zebra limit: 5", "", "  Nobody can raise it.", "+ Okapi limit: 7"),
			[]string{"12\t+ Zebra limit: 5\n14\t  Nobody can raise it.\n15\t+ Okapi limit: 7"},
		},
		"an item and the line above its own list": {
			hitOf("a.pdf", 1, "In 2021 we had:", "• Nine okapis, "+filler, "In 2020 we had:", "• Two giraffes.", "• One zebra."),
			[]string{"12\tIn 2020 we had:", "14\t• One zebra."},
		},
		"a row, its label and its column names": {table, []string{"10\tAnimal | Weight\n11\tKept in 2020\n…", "62\tZebra | 50\n… (only 2 of 81 or more rows shown)"}},
		"a listing": {
			hitOf("a.md", 1, filler, "", "Run this:", "```", `grep 'a\.b'`, "", "feed zebra", "```"),
			[]string{"12\tRun this:\n13\t```\n14\tgrep 'a\\.b'\n16\tfeed zebra\n17\t```"},
		},
	} {
		got := zebra(1, c.hit)
		for _, want := range c.want {
			if !strings.Contains(got, want) || strings.Contains(got, "Other animals") || strings.Contains(got, "2021") {
				t.Errorf("%s: want %q and little else in:\n%s", name, want, got)
			}
		}
	}
}

func TestSizeFollowsTheEvidence(t *testing.T) {
	best := hitOf("a.md", 10, "A zebra has stripes.")
	if got := zebra(usualBytes, best, hitOf("b.md", 9, "A zebra runs.")); !strings.Contains(got, "b.md") {
		t.Errorf("a close second is missing:\n%s", got)
	}
	weak := hitOf("b.md", 4, "A zebra runs.")
	if got := zebra(usualBytes, best, weak); got != "[1] a.md:10-10 of 900\n…\n10\tA zebra has stripes.\n…\n\n" {
		t.Errorf("a clear winner is not alone:\n%s", got)
	}
	if got := zebra(4*usualBytes, best, weak); !strings.Contains(got, "b.md") {
		t.Errorf("more room buys nothing:\n%s", got)
	}
}

func TestLinkTargetsGoOnlyToAQuestionAboutThem(t *testing.T) {
	hits := []rank.Hit{hitOf("a.md", 1, "See the [zebra page](https://example.org/z).")}
	for question, want := range map[string]bool{"Where do zebras live?": false, "What is the URL of the zebra page?": true} {
		excerpts, _ := Choose(hits, question, terms.Weights{"zebra": 1}, Room{Usual: 500, Most: 500}, byteCount)
		if got := display.RenderAll(excerpts, 1); strings.Contains(got, "example.org") != want {
			t.Errorf("%s:\n%s", question, got)
		}
	}
}

func TestExcerptsAreTrueRunsOfTheirLinesInOrder(t *testing.T) {
	pieces := []string{"A zebra eats. ", filler, "However, not so. ", "\n", "\n\n", "\n- item ", "\n  more ", "as follows:", "\n```\n", "斑马吃草。", "[a](b.md) "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := "Start "
		for range random.IntN(30) {
			text += pieces[random.IntN(len(pieces))]
		}
		lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
		room := Room{Usual: random.IntN(900) + 1, Most: 900}
		excerpts, _ := Choose([]rank.Hit{hitOf("a.md", 1, lines...)}, "zebra", terms.Weights{"zebra": 1}, room, byteCount)
		if got := display.RenderAll(excerpts, 1); len(got) > room.Most {
			t.Fatalf("%d bytes of %q", len(got), text)
		}
		end := 0
		for _, p := range excerpts {
			own := strings.Join(lines[p.StartLine-10:p.EndLine-9], "\n")[p.Offset:]
			if p.StartLine <= end || !strings.HasPrefix(own, p.Text) || strings.TrimSpace(own) != strings.TrimSpace(p.Text) && !p.GapAfter {
				t.Fatalf("%+v is no true excerpt of %q", p, text)
			}
			end = p.EndLine
		}
	}
}

func TestParagraphsOfEveryProseFormatAreCutIntoSentences(t *testing.T) {
	paragraph := filler + filler + "Visitors may feed a zebra. " + filler + filler
	for name, isCut := range map[string]bool{"a.docx": true, "a.docm": true, "a.MSG": true, "a.md.gz": true, "a.log": false} {
		got := zebra(1, hitOf(name, 1, paragraph))
		if strings.Contains(got, "\tVisitors may feed a zebra.\n") != isCut {
			t.Errorf("%s, want it cut: %t\n%.300s", name, isCut, got)
		}
	}
}

func TestAWholeGoesOnAcrossAPageBreak(t *testing.T) {
	hit := hitOf("a.pdf", 1, "A zebra needs:", "• Hay, which it gets in the", "- 59 -")
	hit.Page = 59
	next := passage.Passage{Path: "a.pdf", StartLine: 14, EndLine: 15, Page: 60, Size: hit.Size, Text: "stores.\n• Water."}
	hit.After = []passage.Passage{next}
	const want = "[1] a.pdf:10-11 (page 59)\n…\n10\tA zebra needs:\n11\t• Hay, which it gets in the\n\n" +
		"[2] same file:14-15 (page 60)\n14\tstores.\n15\t• Water.\n…\n\n"
	if got := zebra(1, hit); got != want {
		t.Error(got)
	}
}

func TestACutTableKeepsTheSentenceWithItsUnit(t *testing.T) {
	hit := hitOf("a.md", 1, filler+"The following table shows their loads. All values are in tonnes.", "", "Animal | Load")
	for i := range 80 {
		hit.Text += fmt.Sprintf("\n%s | %d", map[bool]string{true: "Zebra", false: "Okapi"}[i == 50], i)
	}
	hit.EndLine, hit.Tables = 92, []passage.Table{{Head: []passage.Line{{Number: 12, Text: "Animal | Load"}}, EndLine: 92}}
	if got := zebra(1, hit); !strings.Contains(got, "in tonnes") || !strings.Contains(got, "Zebra | 50") {
		t.Error(got)
	}
}

func TestALongBestHitLeavesRoomForACloseRival(t *testing.T) {
	best := hitOf("a.md", 10, "A zebra needs:", "+ "+filler, "+ "+filler, "+ "+filler)
	got := zebra(600, best, hitOf("b.md", 9.5, "A zebra runs."), hitOf("c.md", 7, "A zebra sleeps."))
	if !strings.Contains(got, "13\t+ Other") || !strings.Contains(got, "zebra runs") || strings.Contains(got, "zebra sleeps") {
		t.Error(got)
	}
}

func TestARivalDoesNotCrowdOutTheBestHit(t *testing.T) {
	best := hitOf("a.md", 10, "A zebra eats.", "", filler+filler, "", "The zebra that lives in the north of the park has a keeper of its own.")
	if got := zebra(280, best, hitOf("b.md", 9.9, "A zebra runs.")); !strings.Contains(got, "keeper") {
		t.Error(got)
	}
}

func TestLesserHitsThatSayNothingAreLeftOut(t *testing.T) {
	for _, lines := range [][]string{{"None."}, {"[no text on this page]"}, {"# ZEBRA, INC.", "# LOSSES", "Okapi | 5"}} {
		lesser := hitOf("b.pdf", 9, lines...)
		lesser.Page = 2
		if got := zebra(usualBytes, hitOf("a.md", 10, "A zebra has stripes."), lesser); strings.Contains(got, lines[0]) && !strings.Contains(got, "Okapi") {
			t.Error(got)
		}
	}
}

func TestTheNextPageIsNotOneEndlessParagraph(t *testing.T) {
	hit := hitOf("a.pdf", 1, "A zebra eats.")
	hit.Page = 1
	hit.After = []passage.Passage{{Path: "a.pdf", StartLine: 11, EndLine: 13, Page: 2, Size: hit.Size, Text: "Hay is best.\n" + filler + filler + filler + "\nGoodbye."}}
	if got := zebra(1, hit); !strings.Contains(got, "Hay is best.") || strings.Contains(got, "Goodbye") {
		t.Error(got)
	}
}

func TestAListThatEndsItsSectionDoesNotLookCut(t *testing.T) {
	hit, later := hitOf("a.md", 1, "# Food", "+ Zebra hay", "+ Water"), hitOf("a.md", 1, "A zebra runs.")
	hit.Heading, later.StartLine, later.EndLine = "Food", 50, 50
	hit.After = []passage.Passage{{Path: "a.md", StartLine: 13, EndLine: 14, Heading: "Sleep", Size: hit.Size, Text: "# Sleep\nAt night."}}
	if got := zebra(usualBytes, hit, later); !strings.Contains(got, "+ Water\n… (the section ends here)\n") {
		t.Error(got)
	}
}
