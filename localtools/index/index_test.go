package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/index/indextest"
	"docagent/localtools/source"
	"docagent/localtools/terms"
)

type corpus = indextest.Corpus

// A fixture is an index of a corpus, which counts the documents that it reads.
type fixture struct {
	*Index
	t      testing.TB
	corpus corpus
	reads  atomic.Int64
}

func newFixture(t testing.TB, c corpus, dir, cache string) *fixture {
	f := &fixture{t: t, corpus: c}
	f.Index = New(Config{Folder: dir, CacheDir: cache, Lines: func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error] {
		f.reads.Add(1)
		return c.Lines(ctx, file)
	}})
	t.Cleanup(func() { f.Close() })
	return f
}

func private(t testing.TB, c corpus) *fixture { return newFixture(t, c, "", "") }

// A lookup finds any of the words of Text, or with Exact the text itself.
type lookup struct {
	Text, In string
	Exact    bool
}

// find returns the passages that match, in the order of their places.
func find(ctx context.Context, part Part, l lookup) (found []passage.Passage, err error) {
	err = Read(ctx, []Part{part}, l.In, func(c Corpus) error {
		found = nil
		add := func(p Record, _ int) bool {
			found = append(found, p.Passage)
			return true
		}
		if l.Exact {
			_, err := c.open.WithText(ctx, l.Text, 1000, false, add)
			return err
		}
		ids, _, err := c.open.WithAnyOf(strings.Fields(terms.NewAnalyzer().Field(l.Text)), nil, 0)
		for _, id := range ids {
			p, err := c.open.Load(id)
			if err != nil {
				return err
			}
			add(p, 0)
		}
		return err
	})
	place := func(p passage.Passage) string { return fmt.Sprint(p.Location(), p.Offset) }
	slices.SortFunc(found, func(a, b passage.Passage) int { return strings.Compare(place(a), place(b)) })
	return found, err
}

func (f *fixture) hits(l lookup) []passage.Passage {
	f.t.Helper()
	found, err := find(context.Background(), Part{Index: f.Index, Files: f.corpus.Files()}, l)
	if err != nil {
		f.t.Errorf("search for %+v: %v", l, err)
	}
	return found
}

// expect checks the paths of all the hits, in order.
func (f *fixture) expect(query lookup, want ...string) {
	f.t.Helper()
	var got []string
	for _, hit := range f.hits(query) {
		got = append(got, hit.Path)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("search for %+v found %q, want %q", query, got, want)
	}
}

func (f *fixture) database() string {
	return slotOf(f.config).file(databaseFile)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyChangedFilesAreRead(t *testing.T) {
	c, dir, cache := corpus{"a": "apple", "b": "banana", "c": "cherry"}, t.TempDir(), t.TempDir()
	newFixture(t, c, dir, cache).expect(lookup{Text: "apple"}, "a")

	next := newFixture(t, c, dir, cache)
	next.expect(lookup{Text: "banana"}, "b")
	c["a"], c["renamed"] = "apricot", c["b"]
	delete(c, "b")
	next.expect(lookup{Text: "apple"})
	next.expect(lookup{Text: "apricot"}, "a")
	next.expect(lookup{Text: "banana"}, "renamed")
	if reads := next.reads.Load(); reads != 2 {
		t.Errorf("read %d documents, want the 2 that changed", reads)
	}
	if info, err := os.Stat(next.database()); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the database is not private: %v, %v", info, err)
	}
}

func TestAnUnusableIndexIsRebuilt(t *testing.T) {
	execute := func(statement string) func(string) error {
		return func(path string) error {
			db, err := sql.Open("sqlite", path)
			if err == nil {
				_, err = db.Exec(statement)
			}
			return errors.Join(err, db.Close())
		}
	}
	for name, damage := range map[string]func(path string) error{
		"missing":      os.Remove,
		"empty":        func(path string) error { return os.Truncate(path, 0) },
		"cut short":    func(path string) error { return os.Truncate(path, 40_000) },
		"overwritten":  func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("junk", 9999)), 0o600) },
		"outdated":     execute(`UPDATE state SET version = 'other'; UPDATE documents SET path = 'stale'`),
		"missing part": execute(`DROP TABLE passages`),
		"bad terms":    execute(`UPDATE terms_data SET block = x'ffffffffffff'`),
	} {
		t.Run(name, func(t *testing.T) {
			c, dir, cache := corpus{"a": "apple"}, t.TempDir(), t.TempDir()
			first := newFixture(t, c, dir, cache)
			first.expect(lookup{Text: "apple"}, "a")
			must(t, first.Close())
			must(t, damage(first.database()))

			newFixture(t, c, dir, cache).expect(lookup{Text: "apple"}, "a")
			later := newFixture(t, c, dir, cache)
			if later.expect(lookup{Text: "apple"}, "a"); later.reads.Load() > 0 {
				t.Error("the rebuilt index was not kept")
			}
		})
	}
}

func TestACacheThatCannotBeWrittenStillWorks(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(cache, nil, 0o400))
	c := corpus{"a": "apple"}
	f := newFixture(t, c, t.TempDir(), cache)
	f.expect(lookup{Text: "apple"}, "a")
	c["b"] = "banana"
	f.expect(lookup{Text: "banana"}, "b")
	if reads := f.reads.Load(); reads != 2 {
		t.Errorf("read %d documents, want each once", reads)
	}
}

func TestACacheFolderMayHaveAnyName(t *testing.T) {
	f := newFixture(t, corpus{"a": "apple"}, t.TempDir(), filepath.Join(t.TempDir(), "50% #1 é&x=y"))
	f.expect(lookup{Text: "apple"}, "a")
	if f.store.slot == nil {
		t.Error("the cache was not used")
	}
}

func TestEightColdStartsBuildOneIndex(t *testing.T) {
	c, dir, cache := corpus{}, t.TempDir(), t.TempDir()
	for i := range 50 {
		c[fmt.Sprint("doc", i)] = fmt.Sprint("number ", 1000+i)
	}
	var group sync.WaitGroup
	var reads atomic.Int64
	for range 8 {
		f := newFixture(t, c, dir, cache)
		group.Go(func() {
			f.expect(lookup{Text: "1007"}, "doc7")
			reads.Add(f.reads.Load())
		})
	}
	if group.Wait(); reads.Load() != 50 {
		t.Errorf("read %d documents between them, want 50", reads.Load())
	}
}

func TestIndexesOfVanishedFoldersArePruned(t *testing.T) {
	c, cache := corpus{"a": "apple"}, t.TempDir()
	gone, kept := newFixture(t, c, t.TempDir(), cache), newFixture(t, c, t.TempDir(), cache)
	for _, f := range []*fixture{gone, kept} {
		f.expect(lookup{Text: "apple"}, "a")
		must(t, f.Close())
	}
	must(t, os.Remove(gone.config.Folder))
	newFixture(t, c, t.TempDir(), cache).expect(lookup{Text: "apple"}, "a")
	if _, err := os.Stat(filepath.Dir(gone.database())); err == nil {
		t.Error("the index of the vanished folder is still there")
	}
	if _, err := os.Stat(kept.database()); err != nil {
		t.Error(err)
	}
}

func TestUnreadableFilesAreNamedAndLeaveNoPassages(t *testing.T) {
	c := corpus{"good": "apple", "half": "# One\napple\n# Two\npear\nDAMAGED", "photo": "apple"}
	files := c.Files()
	files[2].Skipped = "an image"
	f := private(t, c)
	part := Part{Index: f.Index, Files: files}
	found, err := find(t.Context(), part, lookup{Text: "apple"})
	if err != nil || len(found) != 1 {
		t.Errorf("got %+v, %v; want one hit", found, err)
	}
	reasons, err := part.Skipped(t.Context())
	must(t, err)
	if diff := cmp.Diff(map[string]string{"half": "damaged", "photo": "an image"}, reasons); diff != "" {
		t.Error(diff)
	}
}

func TestAPassingFaultIsNotRemembered(t *testing.T) {
	f := private(t, corpus{"a": "apple"})
	lines := f.config.Lines
	f.config.Lines = func(context.Context, source.File) iter.Seq2[doc.Line, error] {
		return func(yield func(doc.Line, error) bool) { yield(doc.Line{}, errors.New("too many open files")) }
	}
	f.expect(lookup{Text: "apple"})
	f.config.Lines = lines
	f.expect(lookup{Text: "apple"}, "a")
}
