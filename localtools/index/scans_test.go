package index

import (
	"context"
	"iter"
	"slices"
	"sync"
	"testing"

	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

func TestScansAreReadAgainOnlyByARunThatGetsFurther(t *testing.T) {
	files, cache, folder := corpus{"mixed": "", "photo": "", "plain": ""}.Files(), t.TempDir(), t.TempDir()
	// run searches as a new process would, and returns the documents that it read.
	run := func(scope doc.OCRScope, wantHits int, wantWarning bool, wantRead ...string) {
		t.Helper()
		var mu sync.Mutex
		var read []string
		warned := false
		config := Config{Folder: folder, CacheDir: cache, OCRScope: func() doc.OCRScope { return scope }, UnreadScans: func() { warned = true }}
		config.Lines = func(_ context.Context, file source.File) iter.Seq2[doc.Line, error] {
			mu.Lock()
			defer mu.Unlock()
			path := file.Path
			read = append(read, path)
			return func(yield func(doc.Line, error) bool) {
				switch {
				case path == "photo" && scope < doc.AllOCR:
					yield(doc.Line{}, doc.AwaitsOCR{Unreadable: doc.Unreadable{Reason: "an image"}, Scope: doc.AllOCR})
				case path == "mixed" && scope == doc.NoOCR:
					yield(doc.Line{Number: 1, Kind: doc.UnreadScan, Text: "gangway"}, nil)
				default:
					yield(doc.Line{Number: 1, Text: "gangway " + path, OCR: path != "plain"}, nil)
				}
			}
		}
		x := New(config)
		defer x.Close()
		found, err := find(t.Context(), Part{Index: x, Files: files}, lookup{Text: "gangway"})
		must(t, err)
		if slices.Sort(read); len(found) != wantHits || warned != wantWarning || !slices.Equal(read, wantRead) {
			t.Errorf("scope %d: got %d hits, warning %v, and read %v", scope, len(found), warned, read)
		}
		for _, hit := range found {
			if hit.OCR != (hit.Path != "plain") {
				t.Errorf("%s is marked wrongly", hit.Path)
			}
		}
	}
	run(doc.NoOCR, 1, true, "mixed", "photo", "plain")
	run(doc.NoOCR, 1, true)
	run(doc.SomeOCR, 2, false, "mixed")
	run(doc.SomeOCR, 2, false)
	run(doc.AllOCR, 3, false, "photo")
	run(doc.AllOCR, 3, false)
}
