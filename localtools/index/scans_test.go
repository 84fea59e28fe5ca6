package index

import (
	"context"
	"iter"
	"slices"
	"sync"
	"testing"

	"docagent/localtools/extract"
)

func TestScansAreReadAgainOnlyByARunThatGetsFurther(t *testing.T) {
	files, cache, folder := corpus{"mixed": "", "photo": "", "plain": ""}.files(), t.TempDir(), t.TempDir()
	// run searches as a new process would, and returns the documents that it read.
	run := func(scope extract.OCRScope, wantHits int, wantWarning bool, wantRead ...string) {
		t.Helper()
		var mu sync.Mutex
		var read []string
		warned := false
		config := Config{Folder: folder, CacheDir: cache, OCRScope: func() extract.OCRScope { return scope }, UnreadScans: func() { warned = true }}
		config.Lines = func(_ context.Context, path string) iter.Seq2[extract.Line, error] {
			mu.Lock()
			defer mu.Unlock()
			read = append(read, path)
			return func(yield func(extract.Line, error) bool) {
				switch {
				case path == "photo" && scope < extract.AllOCR:
					yield(extract.Line{}, extract.AwaitsOCR{Unreadable: extract.Unreadable{Reason: "an image"}, Scope: extract.AllOCR})
				case path == "mixed" && scope == extract.NoOCR:
					yield(extract.Line{Number: 1, Kind: extract.UnreadScan, Text: "gangway"}, nil)
				default:
					yield(extract.Line{Number: 1, Text: "gangway " + path, OCR: path != "plain"}, nil)
				}
			}
		}
		x := New(config)
		defer x.Close()
		found, err := Search(t.Context(), []Part{{Index: x, Files: files}}, Query{Text: "gangway", Limit: 10})
		must(t, err)
		if slices.Sort(read); len(found.Hits) != wantHits || warned != wantWarning || !slices.Equal(read, wantRead) {
			t.Errorf("scope %d: got %d hits, warning %v, and read %v", scope, len(found.Hits), warned, read)
		}
		for _, hit := range found.Hits {
			if hit.OCR != (hit.Path != "plain") {
				t.Errorf("%s is marked wrongly", hit.Path)
			}
		}
	}
	run(extract.NoOCR, 1, true, "mixed", "photo", "plain")
	run(extract.NoOCR, 1, true)
	run(extract.SomeOCR, 2, false, "mixed")
	run(extract.SomeOCR, 2, false)
	run(extract.AllOCR, 3, false, "photo")
	run(extract.AllOCR, 3, false)
}
