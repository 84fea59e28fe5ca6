package extract_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/passage"
	"docagent/localtools/extract"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/internal/testpicture"
	"docagent/localtools/source"
)

func TestTextAsPeopleSaveIt(t *testing.T) {
	for name, content := range map[string]string{
		"plain":            "# Café\n\ntext\n",
		"no final newline": "# Café\n\ntext",
		"CRLF":             "# Café\r\n\r\ntext\r\n",
		"CR":               "# Café\r\rtext\r",
		"BOM":              "\ufeff# Café\n\ntext\n",
		"UTF-16":           "\xff\xfe#\x00 \x00C\x00a\x00f\x00\xe9\x00\n\x00\n\x00t\x00e\x00x\x00t\x00",
	} {
		t.Run(name, func(t *testing.T) { extracttest.WantText(t, "a.MD", content, "h1 # Café\n\ntext") })
	}
	extracttest.WantText(t, "build.log", "1%\r100%\ndone\n", "1%\r100%\ndone")
	extracttest.WantText(t, "empty.txt", "", "")
}

func TestPiecesAddUpToTheLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabets := [][]rune{[]rune("ab "), []rune("x"), []rune("é語😀"), []rune("語。a")}
	lengths := []int{0, 1, 80, doc.MaxPieceBytes - 1, doc.MaxPieceBytes, doc.MaxPieceBytes + 1, doc.MaxPieceBytes + 2, 2 * doc.MaxPieceBytes, 30_000}
	for range 40 {
		want := []string{"first"}
		for range random.IntN(30) {
			alphabet, line := alphabets[random.IntN(len(alphabets))], []rune(nil)
			for range lengths[random.IntN(len(lengths))] {
				line = append(line, alphabet[random.IntN(len(alphabet))])
			}
			want = append(want, string(line))
		}
		newline := []string{"\n", "\r\n"}[random.IntN(2)]
		pieces, err := extracttest.LinesOf(t, extract.New(""), extracttest.Save(t, "a.md", strings.Join(want, newline)+newline))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]string, len(want))
		for _, piece := range pieces {
			if piece.Offset != len(got[piece.Number-1]) || len(piece.Text) > doc.MaxPieceBytes || !utf8.ValidString(piece.Text) {
				t.Fatalf("bad piece of %d bytes at line %d, offset %d", len(piece.Text), piece.Number, piece.Offset)
			}
			got[piece.Number-1] += piece.Text
		}
		if !cmp.Equal(want, got) || pieces[len(pieces)-1].Number != len(want) {
			t.Fatal("the pieces do not add up to the lines")
		}
	}
}

func TestHugeLineIsNeverHeldWhole(t *testing.T) {
	const size = 24 << 20
	file, err := os.Open(extracttest.Save(t, "one-line.json", strings.Repeat("abcdefg,", size/8)))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	read := 0
	content, err := source.FileContent(file, "one-line.json")
	if err != nil {
		t.Fatal(err)
	}
	for line, err := range extract.New("").Lines(t.Context(), content) {
		if err != nil {
			t.Fatal(err)
		}
		read += len(line.Text)
		if line.Offset < size/2 && read >= size/2 {
			var memory runtime.MemStats
			runtime.GC()
			if runtime.ReadMemStats(&memory); memory.HeapAlloc > size/3 {
				t.Errorf("%d bytes are held halfway through", memory.HeapAlloc)
			}
		}
	}
	if read != size {
		t.Errorf("read %d bytes of %d", read, size)
	}
}

func TestUnreadableFiles(t *testing.T) {
	e := extract.New("")
	huge := extracttest.Save(t, "huge.log", "")
	if err := os.Truncate(huge, doc.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	extracttest.WantUnreadable(t, e, huge, "too large: it is over 200 MB")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.PNG", "x"), "an image")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.pages", "x"), "save it as .docx")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "program", "\x7fELF\x02\x01\x01\x00\x00\x00\x81\x8d\xff\x90\x00\x03"), "not text")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.xlsx", "\xd0\xcf\x11\xe0rest"), "damaged")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.docx", "PK\x03\x04cut"), "damaged")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.ipynb", `{"cells": [`), "damaged")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "app.html", "<script>draw()</script>"), "no text")
}

func TestGzip(t *testing.T) {
	extracttest.WantText(t, "README.md.gz", extracttest.Gzipped(t, "# One\n")+extracttest.Gzipped(t, "two")+strings.Repeat("\x00", 20), "h1 # One\ntwo")
	extracttest.WantText(t, "page.html.GZ", extracttest.Gzipped(t, "<p>a<p>b"), "a\nb")
	extracttest.WantText(t, "unpacked.md.gz", "# One", "h1 # One")
	e, packed := extract.New(""), extracttest.Gzipped(t, "some text")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "a.txt.gz", packed[:len(packed)-6]), "damaged: cut short")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "id_rsa.gz", packed), "private key")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "backup.gz", extracttest.Gzipped(t, "-----BEGIN PRIVATE KEY-----\nMIIE")), "private key")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "bomb.gz", strings.Repeat(extracttest.Gzipped(t, strings.Repeat(" ", 1<<20)), 201)), "unpacks to over 200 MB")
	for range 8 {
		packed = extracttest.Gzipped(t, packed)
	}
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "onion.gz", packed), "inside more than")
}

func TestWithoutTesseractTheReasonSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", "")
	e, picture := extract.New(""), testpicture.PNG(t, 200, 200, testpicture.Noise())
	const twoPages = "II*\x00\x08\x00\x00\x00" + "\x00\x00\x0e\x00\x00\x00" + "\x00\x00\x08\x00\x00\x00" // the second leads back to the first
	for name, test := range map[string]struct {
		content string
		pages   int
	}{"a.png": {picture, 0}, "a.tif": {twoPages + strings.Repeat(" ", 1000), 2}} {
		_, err := extracttest.LinesOf(t, e, extracttest.Save(t, name, test.content))
		awaits, _ := errors.AsType[doc.AwaitsOCR](err)
		if awaits.Scope != doc.SomeOCR || awaits.Pages != test.pages || !strings.Contains(awaits.Reason, "install tesseract") {
			t.Errorf("%s: got %+v from %v", name, awaits, err)
		}
	}
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "icon.png", testpicture.PNG(t, 64, 64, testpicture.Noise())), "an image")
	extracttest.WantUnreadable(t, e, extracttest.Save(t, "list of paths.png", strings.Repeat("other.png\n", 200)), "an image")
	extracttest.WantText(t, "a.eml", extracttest.MixedMessage("mixed", extracttest.Attached("fax.tif", twoPages+strings.Repeat(" ", 1000)), extracttest.Attached("logo.png", picture)),
		"h1 # (no subject)\nh2 ## Attachment: fax.tif\n"+passage.UnreadScan+"\n"+passage.UnreadScan+"\nh2 ## Attachment: logo.png\n[picture]\n[an image, not read by OCR]")
}
