package index

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

func logOf(lines int) string {
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "request %d was served without any trouble at all\n", 10_000+i)
	}
	return log.String()
}

// countWrites makes the index note the passages that it writes, and returns a
// function that takes their number since its last call.
func (f *fixture) countWrites() func() int {
	_, err := f.store.db.Exec(`CREATE TABLE writes (id);
		CREATE TRIGGER note AFTER INSERT ON passages BEGIN INSERT INTO writes VALUES (new.id); END`)
	must(f.t, err)
	return func() int {
		result, err := f.store.db.Exec(`DELETE FROM writes WHERE true`)
		must(f.t, err)
		count, err := result.RowsAffected()
		must(f.t, err)
		return int(count)
	}
}

func TestOnlyChangedPassagesAreWritten(t *testing.T) {
	c := corpus{"log": logOf(2000)}
	f := newFixture(t, c, t.TempDir(), t.TempDir())
	f.expect(lookup{Text: "10500"}, "log")
	writes := f.countWrites()

	c["log"] += "disk fu"
	f.expect(lookup{Text: "disk"}, "log")
	c["log"] += "ll\n"
	f.expect(lookup{Text: "full"}, "log")
	f.expect(lookup{Text: "fu"})
	if got := writes(); got != 2 {
		t.Errorf("two appends wrote %d passages", got)
	}

	// The file grows as it does by an append, and keeps its start and its old end.
	c["log"] = strings.Replace(c["log"], "10500", "zebra", 1) + "more\n"
	f.expect(lookup{Text: "zebra"}, "log")
	f.expect(lookup{Text: "10500"})
	if got := writes(); got != 2 {
		t.Errorf("an edit and an append wrote %d passages", got)
	}

	c["log"] = logOf(100)
	f.expect(lookup{Text: "11000"})
	f.expect(lookup{Text: "disk", Exact: true})
}

func TestAnInterruptedUpdateCarriesOnInsideAFile(t *testing.T) {
	c, dir, cache := corpus{"a": "apple", "log": logOf(20_000), "z": "zebra"}, t.TempDir(), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	first := newFixture(t, c, dir, cache)
	first.config.Lines = func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error] {
		return func(yield func(doc.Line, error) bool) {
			for line, err := range c.Lines(ctx, file) {
				if line.Number == 18_000 { // far more than reading runs ahead of writing
					cancel()
				}
				if !yield(line, err) {
					return
				}
			}
		}
	}
	if _, err := find(ctx, Part{Index: first.Index, Files: c.Files()}, lookup{Text: "apple"}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	writes := first.countWrites()
	next, query := newFixture(t, c, dir, cache), lookup{Text: "apple zebra 10001 27990 29999"}
	if diff := cmp.Diff(private(t, c).hits(query), next.hits(query)); diff != "" {
		t.Error(diff)
	}
	if got, all := writes(), len(c["log"])/passageBytes; got > all/5 {
		t.Errorf("wrote %d passages of about %d", got, all)
	}
}

func TestInIndexesOnlyWhatItKeepsTo(t *testing.T) {
	c := corpus{"hr/a": "leave", "hr/b": "leave early", "hr2": "leave late", "log": "leave it"}
	f := newFixture(t, c, t.TempDir(), t.TempDir())
	f.expect(lookup{Text: "leave", In: "hr"}, "hr/a", "hr/b")
	delete(c, "hr/b")
	f.expect(lookup{Text: "leave", In: "hr"}, "hr/a")
	if reads := f.reads.Load(); reads != 2 {
		t.Errorf("read %d documents, want the 2 in hr", reads)
	}
	f.expect(lookup{Text: "leave", Exact: true}, "hr/a", "hr2", "log")
	if reads := f.reads.Load(); reads != 4 {
		t.Errorf("read %d documents, want each once", reads)
	}
}

func TestInDoesNotWaitForAnotherFile(t *testing.T) {
	c, dir, cache := corpus{"big": "banana", "note": "apple"}, t.TempDir(), t.TempDir()
	stuck, release, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	busy := newFixture(t, c, dir, cache)
	busy.config.Lines = func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error] {
		if file.Path == "big" {
			close(stuck)
			<-release
		}
		return c.Lines(ctx, file)
	}
	go func() {
		defer close(done)
		busy.expect(lookup{Text: "banana"}, "big")
	}()
	<-stuck
	busy.expect(lookup{Text: "apple", In: "note"}, "note")
	newFixture(t, c, dir, cache).expect(lookup{Text: "apple", In: "note"}, "note")
	close(release)
	<-done
}
