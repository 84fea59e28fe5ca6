package localtools

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"docagent/agent"
	"docagent/localtools/compare"
	"docagent/localtools/source"
)

func redlines(changes []compare.Change) (all []string) {
	for _, change := range changes {
		text := change.Label() + ": "
		for _, edit := range change.Edits {
			text += edit.Marked() + strings.Join(edit.Authors, ",")
		}
		all = append(all, text)
	}
	return all
}

func TestParsePages(t *testing.T) {
	for typed, want := range map[string]Pages{"9": {9, 9}, "9-19": {9, 19}, "9 – 19": {9, 19}, "-3": {1, 3}, "9-": {9, math.MaxInt}, "0": {}, "3-1": {}, "-": {}, "x": {}, "1-2-3": {}} {
		if got, err := ParsePages(typed); got != want || (err != nil) != (want == Pages{}) {
			t.Errorf("%q: got %v, %v", typed, got, err)
		}
	}
}

func TestPagesKeepTheChangesThatTouchThem(t *testing.T) {
	docs := docsOf(t, map[string]string{
		"a.pptx": deck(t, "The fee is 30 euros a day.", "The term is two years from today.", "The law is that of Norway."),
		"b.pptx": deck(t, "The fee is 10 euros a day.", "The term is five years from today.", "The law is that of Sweden."),
	})
	got, err := Compare(t.Context(), Version{Docs: docs, Path: "a.pptx"}, Version{Docs: docs, Path: "b.pptx"}, Selection{Pages: Pages{2, 9}})
	want := []string{"changed: The term is [-two-]{+five+} years from today.", "changed: The law is that of [-Norway-]{+Sweden+}."}
	if !slices.Equal(redlines(got.Changes), want) || err != nil {
		t.Errorf("got %q, %v", redlines(got.Changes), err)
	}
}

func TestAComparisonWaitsForRoomAndGivesItBack(t *testing.T) {
	const all = 2 * compare.MaxTextBytes
	synctest.Test(t, func(t *testing.T) {
		docs := docsOf(t, map[string]string{"a.md": "It is so.", "b.md": "It is not so."})
		before, after := Version{Docs: docs, Path: "a.md"}, Version{Docs: docs, Path: "b.md"}
		if !comparing.TryAcquire(all) {
			t.Fatal("an earlier comparison kept its room")
		}
		time.AfterFunc(time.Hour, func() { comparing.Release(all) })
		impatient, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := Compare(impatient, before, after, Selection{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with no room: got %v", err)
		}
		if got, err := Compare(t.Context(), before, after, Selection{}); len(got.Changes) != 1 || err != nil {
			t.Errorf("after waiting: got %q, %v", redlines(got.Changes), err)
		}
		if !comparing.TryAcquire(all) {
			t.Fatal("the comparison kept its room")
		}
		comparing.Release(all)
	})
}

func TestPipesWithPathsAreCompared(t *testing.T) {
	version := func(path, text string) Version {
		docs := New(Options{}, source.MountPiped(t.Context(), path, text, source.ArchiveOptions{}))
		t.Cleanup(func() { docs.Close() })
		return Version{Docs: docs, Path: path}
	}
	got, err := Compare(t.Context(), version("/dev/fd/63", "It is so."), version("/dev/fd/62", "It is not so."), Selection{})
	if !slices.Equal(redlines(got.Changes), []string{"changed: It is {+not+} so."}) || err != nil {
		t.Errorf("got %q, %v", redlines(got.Changes), err)
	}
}

func TestTrackedChangesNameTheirAuthors(t *testing.T) {
	run := func(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }
	added := func(author, text string) string { return `<w:ins w:author="` + author + `">` + run(text) + "</w:ins>" }
	removed := func(author, text string) string {
		return `<w:del w:author="` + author + `"><w:r><w:delText>` + text + "</w:delText></w:r></w:del>"
	}
	body := "<w:p>" + run("Pay within ") + removed("Ana", "30") + added("Ana", "10") + run(" days, and do ") + added("Bo", "not ") + run("wait.") + "</w:p>" +
		`<w:p><w:pPr><w:rPr><w:del w:author="Bo"/></w:rPr></w:pPr>` + removed("Bo", "Interest is waived.") + "</w:p>" +
		"<w:p>" + run("Nothing else is owed.") + "</w:p>"
	var file strings.Builder
	archive := zip.NewWriter(&file)
	part, _ := archive.Create("word/document.xml")
	_, _ = io.WriteString(part, `<w:document xmlns:w="w"><w:body>`+body+"</w:body></w:document>")
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	got, err := TrackedChanges(t.Context(), Version{Docs: docsOf(t, map[string]string{"a.docx": file.String()}), Path: "a.docx"}, Selection{})
	want := []string{"changed by Ana and Bo: Pay within [-30-]Ana{+10+}Ana days, and do {+not+}Bo wait.", "removed by Bo: [-Interest is waived.-]"}
	if !slices.Equal(redlines(got.Changes), want) || err != nil {
		t.Errorf("got %q, %v", redlines(got.Changes), err)
	}
}

func TestTablesAreComparedOnlyIfAQuestionAsks(t *testing.T) {
	docs := docsOf(t, map[string]string{"jan.csv": "Item,Fee\nRent,500\n", "feb.csv": "Item,Fee\nRent,600\n"})
	for question, want := range map[string]int{"What changed?": 2, "What is the sum of the fees?": 0} {
		if got, err := docs.changesFor(t.Context(), question); len(got.Passages) != want || err != nil {
			t.Errorf("%s: got %v, %v", question, got, err)
		}
	}
}

func TestCompareToolGivesEveryChangeInPages(t *testing.T) {
	const clauses = 120
	var before, after strings.Builder
	for i := range clauses {
		fmt.Fprintf(&before, "The fee for site s%d is 30 euros.\n\n", i)
		fmt.Fprintf(&after, "The fee for site s%d is 10 euros.\n\n", i)
	}
	tool := docsOf(t, map[string]string{"a.txt": before.String(), "b.txt": after.String()}).compareTool(t.Context())
	var last agent.Result
	pages := 0
	for seen := 0; seen < clauses; pages++ {
		var err error
		last, err = tool.Call(t.Context(), fmt.Appendf(nil, `{"old":"a.txt","new":"b.txt","start":%d}`, seen+1))
		if err != nil || last.Passages[0].Text != fmt.Sprintf("The fee for site s%d is 30 euros.", seen) {
			t.Fatalf("after %d: %v, %v", seen, last, err)
		}
		seen += len(last.Passages) / 2
	}
	if pages < 2 || !strings.Contains(last.Text, "These are only changes") || strings.Contains(last.Text, "For more") {
		t.Errorf("%d pages, and the last says %q", pages, last.Text)
	}
}
