package pdf_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"docagent/localtools/extract"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/pdf"
	"docagent/localtools/source"
)

func TestPDF(t *testing.T) {
	cache := pdf.CacheDir
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	start := func(t *testing.T) *extract.Extractor {
		e := extract.New(cache)
		t.Cleanup(func() { e.Close() })
		return e
	}
	e := start(t)
	want := func(t *testing.T, e *extract.Extractor, path, text string) {
		t.Helper()
		if lines, err := extracttest.LinesOf(t, e, path); err != nil || extracttest.Show(lines) != text {
			t.Errorf("got %q, %v; want %q", extracttest.Show(lines), err, text)
		}
	}

	t.Run("pages", func(t *testing.T) {
		want(t, e, extracttest.Save(t, "download", extracttest.PDF("", "A hy-)Tj 0 -14 Td(phen)Tj 0 -14 Td(below", "", "Last")),
			"p1 A hyphen\np1 below\np2 [no text on this page]\np3 Last")
	})

	t.Run("as a reader sees it", func(t *testing.T) { testPDFPages(t, e) })

	t.Run("drawn", func(t *testing.T) { testViews(t, e) })

	t.Run("form", func(t *testing.T) {
		// The offsets shift, so this also shows that a wrong table is mended.
		form := strings.NewReplacer(
			"/Catalog", "/Catalog/AcroForm<</Fields[]>>",
			"/Parent", "/Annots[<</Subtype/Widget/FT/Tx/T(Name)/V(Ada)/Rect[0 0 9 9]>>]/Parent",
		).Replace(extracttest.PDF("", "Application"))
		want(t, e, extracttest.Save(t, "form.pdf", form), "p1 Application\np1 Name: Ada")
	})

	t.Run("long documents at once", func(t *testing.T) {
		var readers sync.WaitGroup
		for document := range 3 {
			var pages, shown []string
			for page := range 100 + document {
				pages = append(pages, fmt.Sprint("Text ", document, page))
				shown = append(shown, fmt.Sprintf("p%d %s", page+1, pages[page]))
			}
			path := extracttest.Save(t, "long.pdf", extracttest.PDF("", pages...))
			readers.Go(func() { want(t, e, path, strings.Join(shown, "\n")) })
		}
		readers.Wait()
	})

	t.Run("unreadable", func(t *testing.T) {
		hash := strings.Repeat("ab", 32)
		extracttest.WantUnreadable(t, e, extracttest.Save(t, "locked.pdf", extracttest.PDF("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+hash+">/U<"+hash+">>>", "x")), "password")
		extracttest.WantUnreadable(t, e, extracttest.Save(t, "scan.pdf", extracttest.PDF("", "", "")), "no text")
		extracttest.WantUnreadable(t, e, extracttest.Save(t, "cut.pdf", "%PDF-1.4\n1 0 obj"), "damaged")
		extracttest.WantUnreadable(t, e, extracttest.Save(t, "empty.pdf", ""), "empty")
		want(t, e, extracttest.Save(t, "next.pdf", extracttest.PDF("", "Fine")), "p1 Fine")
	})

	t.Run("cancelling is no fault of the file", func(t *testing.T) {
		if _, err := extracttest.LinesWithin(cancelled, t, e, extracttest.Save(t, "a.pdf", extracttest.PDF("", "x"))); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("cached text", func(t *testing.T) {
		path := extracttest.Save(t, "a.pdf", extracttest.PDF("", "First"))
		want(t, e, path, "p1 First")
		// Converting it again would fail.
		if lines, err := extracttest.LinesWithin(cancelled, t, start(t), path); extracttest.Show(lines) != "p1 First" {
			t.Errorf("a later run got %q, %v", extracttest.Show(lines), err)
		}

		entries, _ := filepath.Glob(filepath.Join(cache, "text", "[0-9a-f]*"))
		if len(entries) == 0 {
			t.Fatal("nothing is cached")
		}
		for _, entry := range entries {
			info, err := os.Stat(entry)
			if err != nil || os.Truncate(entry, info.Size()-3) != nil {
				t.Fatal("cannot damage the cache")
			}
		}
		want(t, e, path, "p1 First")

		if err := os.WriteFile(path, []byte(extracttest.PDF("", "Edited")), 0o600); err != nil {
			t.Fatal(err)
		}
		want(t, e, path, "p1 Edited")
	})

	t.Run("a cache among the documents is none of them", func(t *testing.T) {
		want(t, e, extracttest.Save(t, "a.pdf", extracttest.PDF("", "Cached")), "p1 Cached")
		documents, err := source.OpenFolder(cache)
		if err != nil {
			t.Fatal(err)
		}
		defer documents.Close()
		if files, err := documents.Walk(t.Context()); len(files) > 0 || err != nil {
			t.Errorf("a walk finds %v, %v", files, err)
		}
	})
}
