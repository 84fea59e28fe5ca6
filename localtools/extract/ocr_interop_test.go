//go:build interop

package extract

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// printed returns the width, the height and the pixels of the page with each text.
func printed(t *testing.T, e *Extractor, texts ...string) (width, height int, pages [][]byte) {
	t.Helper()
	numbers := make([]int, len(texts))
	for i := range numbers {
		numbers[i] = i
	}
	err := e.pdf.render(t.Context(), sectionOf(pdfOf("", texts...)), numbers, func(_ int, image pdfImage) error {
		_, err := fmt.Sscanf(string(image.PGM[:20]), "P5 %d %d", &width, &height)
		pages = append(pages, image.PGM[len(image.PGM)-width*height:])
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return width, height, pages
}

func TestInteropTesseract(t *testing.T) {
	cache, path := t.TempDir(), os.Getenv("PATH")
	// run reads a file as a new process would, and counts the pages that it gave to tesseract.
	run := func(file string, all bool) (text string, pages int) {
		t.Helper()
		e := New(cache)
		defer e.Close()
		e.AllOCR, e.OCRProgress = all, func(done, _ int) { pages = done }
		lines, err := linesOf(t, e, file)
		if err != nil {
			return err.Error(), pages
		}
		for _, line := range lines {
			if line.OCR != strings.Contains(line.Text, "gangway") {
				t.Errorf("%+v is marked wrongly", line)
			}
		}
		return show(lines), pages
	}
	want := func(step, text, phrase string, count, pages, wantPages int) {
		t.Helper()
		if strings.Count(text, phrase) != count || pages != wantPages {
			t.Errorf("%s: want %q %d times from %d pages, got from %d:\n%s", step, phrase, count, wantPages, pages, text)
		}
	}
	const sentence = "The gangway will be repaired for 840 euros."
	drawer := New(cache)
	defer drawer.Close()
	width, height, pixels := printed(t, drawer, sentence)
	pages := []string{"A typed cover."}
	for range scanShare + 1 {
		pages = append(pages, scannedPage(width, height, pixels[0]))
	}
	scan := save(t, "scan.pdf", pdfOf("", pages...))

	t.Setenv("PATH", "")
	text, count := run(scan, true)
	want("without tesseract", text, unreadScanNote, scanShare+1, count, 0)
	t.Setenv("PATH", path)
	text, count = run(scan, false)
	want("the first run", text, sentence, scanShare, count, scanShare)
	want("the first run", text, unreadScanNote, 1, count, scanShare)
	text, count = run(scan, false)
	want("the second run", text, sentence, scanShare+1, count, 1)
	text, count = run(save(t, "copy.pdf", pdfOf("", pages...)), true)
	want("a copy", text, sentence, scanShare+1, count, 0)

	upright := drawn(t, width, height/4, func(x, y int) uint8 { return pixels[0][y*width+x] })
	text, count = run(save(t, "note.png", upright), false)
	want("a picture", text, sentence, 1, count, 1)
	text, count = run(save(t, "mail.eml", mixedMessage("mixed", attached("note.png", upright))), false)
	want("an attachment", text, sentence, 1, count, 0)

	photograph := save(t, "photo.png", drawn(t, 200, 200, noise()))
	text, count = run(photograph, false)
	want("a photograph", text, "not read by OCR", 1, count, 0)
	text, count = run(photograph, true)
	want("a photograph, when asked", text, "no legible text", 1, count, 1)
	text, count = run(save(t, "cut.png", upright[:len(upright)/2]), true)
	want("a damaged picture", text, "no legible text", 1, count, 1)
}

// scannedPage is for [pdfOf]: a page that is one grey image.
func scannedPage(width, height int, pixels []byte) string {
	return fmt.Sprintf(")Tj ET q 612 0 0 792 0 0 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID %x> EI Q BT(", width, height, pixels)
}
