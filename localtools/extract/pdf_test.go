package extract

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"docagent/localtools/source"
)

// pdfOf builds a PDF with one line of text a page, and more entries for its trailer.
func pdfOf(trailer string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	kids := ""
	for _, text := range pages {
		content := "BT/F 12 Tf 72 700 Td(" + text + ")Tj ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	file, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer<</Size %[2]d/Root 1 0 R%[4]s>>\nstartxref\n%d\n%%%%EOF\n", file, len(objects)+1, table, trailer, len(file))
}

// The subtests share one cache, as compiling the engine takes seconds.
func TestPDF(t *testing.T) {
	cache := t.TempDir()
	start := func(t *testing.T) *Extractor {
		e := New(cache)
		t.Cleanup(func() { e.Close() })
		return e
	}
	e := start(t)
	want := func(t *testing.T, e *Extractor, path, text string) {
		t.Helper()
		if lines, err := linesOf(t, e, path); err != nil || show(lines) != text {
			t.Errorf("got %q, %v; want %q", show(lines), err, text)
		}
	}

	t.Run("pages", func(t *testing.T) {
		want(t, e, save(t, "download", pdfOf("", "A hy-)Tj 0 -14 Td(phen)Tj 0 -14 Td(below", "", "Last")),
			"p1 A hyphen\np1 below\np2 [no text on this page]\np3 Last")
	})

	t.Run("as a reader sees it", func(t *testing.T) { testPDFPages(t, e) })

	t.Run("form", func(t *testing.T) {
		// The offsets shift, so this also shows that a wrong table is mended.
		form := strings.NewReplacer(
			"/Catalog", "/Catalog/AcroForm<</Fields[]>>",
			"/Parent", "/Annots[<</Subtype/Widget/FT/Tx/T(Name)/V(Ada)/Rect[0 0 9 9]>>]/Parent",
		).Replace(pdfOf("", "Application"))
		want(t, e, save(t, "form.pdf", form), "p1 Application\np1 Name: Ada")
	})

	t.Run("long documents at once", func(t *testing.T) {
		var readers sync.WaitGroup
		for document := range 3 {
			var pages, shown []string
			for page := range 4*pagesWorthSharing + document {
				pages = append(pages, fmt.Sprint("Text ", document, page))
				shown = append(shown, fmt.Sprintf("p%d %s", page+1, pages[page]))
			}
			path := save(t, "long.pdf", pdfOf("", pages...))
			readers.Go(func() { want(t, e, path, strings.Join(shown, "\n")) })
		}
		readers.Wait()
	})

	t.Run("unreadable", func(t *testing.T) {
		hash := strings.Repeat("ab", 32)
		wantUnreadable(t, e, save(t, "locked.pdf", pdfOf("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+hash+">/U<"+hash+">>>", "x")), "password")
		wantUnreadable(t, e, save(t, "scan.pdf", pdfOf("", "", "")), "no text")
		wantUnreadable(t, e, save(t, "cut.pdf", "%PDF-1.4\n1 0 obj"), "damaged")
		wantUnreadable(t, e, save(t, "empty.pdf", ""), "empty")
		want(t, e, save(t, "next.pdf", pdfOf("", "Fine")), "p1 Fine")
	})

	t.Run("time limit", func(t *testing.T) {
		hasty, path := start(t), save(t, "a.pdf", pdfOf("", "Fine"))
		want(t, hasty, save(t, "b.pdf", pdfOf("", "Started")), "p1 Started")
		process := hasty.pdf.idle[0]
		process.patience = 0
		wantUnreadable(t, hasty, path, "too slow")
		if process.command.ProcessState == nil {
			t.Error("the process still runs")
		}
		want(t, hasty, path, "p1 Fine")
	})

	t.Run("cancelling is no fault of the file", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := converter((&reading{Extractor: e}).convertPDF).run(ctx, sectionOf(pdfOf("", "x"))); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("cached text", func(t *testing.T) {
		path := save(t, "a.pdf", pdfOf("", "First"))
		want(t, e, path, "p1 First")
		later := start(t)
		later.pdf.patience = 0 // converting again would fail
		want(t, later, path, "p1 First")

		entries, _ := filepath.Glob(filepath.Join(cache, textDir, "*"+entrySuffix))
		for _, entry := range entries {
			info, err := os.Stat(entry)
			if err != nil || os.Truncate(entry, info.Size()-3) != nil {
				t.Fatal("cannot damage the cache")
			}
		}
		want(t, e, path, "p1 First")

		if err := os.WriteFile(path, []byte(pdfOf("", "Edited")), 0o600); err != nil {
			t.Fatal(err)
		}
		want(t, e, path, "p1 Edited")
	})

	t.Run("a cache among the documents is none of them", func(t *testing.T) {
		want(t, e, save(t, "a.pdf", pdfOf("", "Cached")), "p1 Cached")
		documents, err := source.OpenFolder(cache)
		if err != nil {
			t.Fatal(err)
		}
		defer documents.Close()
		if files, err := documents.Walk(t.Context()); len(files) > 0 || err != nil {
			t.Errorf("a walk finds %v, %v", files, err)
		}
	})

	t.Run("machine code from elsewhere is not run", func(t *testing.T) {
		own, copied := filepath.Join(cache, "pdf-engine"), filepath.Join(t.TempDir(), "pdf-engine")
		if err := os.CopyFS(copied, os.DirFS(own)); err != nil {
			t.Fatal(err)
		}
		if !isSealed(own) || isSealed(copied) {
			t.Errorf("sealed: own %v, copied %v", isSealed(own), isSealed(copied))
		}
	})
}
