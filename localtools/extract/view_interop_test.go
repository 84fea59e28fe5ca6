//go:build interop

package extract_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"docagent/localtools/extract"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/internal/testpicture"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

func TestInteropSecretsInScansAndPictures(t *testing.T) {
	const secret, plain = "Tq48151623gy", "The gangway is on the north side of the quay"
	cache := t.TempDir()
	width, height, pages := printed(t, cache, plain+")Tj 0 -20 Td(password: "+secret, plain, plain+")Tj 0 -20 Td(-----BEGIN PRIVATE KEY-----)Tj 0 -20 Td(MIIEvQIBADANBgkqhkiG9w0BAQEFAASC")
	picture := func(page int) string {
		return testpicture.PNG(t, width, height, func(x, y int) uint8 { return pages[page][y*width+x] })
	}
	// The plain line is red and the secret one white, on a clear background.
	light := image.NewRGBA(image.Rect(0, 0, width, height/5))
	for i, shade := range pages[0] {
		ink := color.NRGBA{R: 200, G: 40, B: 40, A: 255 - shade}
		if isSecondLine := i/width > height*100/792; isSecondLine {
			ink.R, ink.G, ink.B = 255, 255, 255
		}
		light.Set(i%width, i/width, ink)
	}
	var lightFile bytes.Buffer
	if err := png.Encode(&lightFile, light); err != nil {
		t.Fatal(err)
	}
	scan := extracttest.PDF("", fmt.Sprintf(")Tj ET 612 0 0 792 0 0 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID %x> EI BT(", width, height, pages[0]))
	screenshot := extracttest.PDF("", fmt.Sprintf("This line is printed.)Tj ET 459 0 0 594 60 20 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID %x> EI BT(", width, height, pages[0]))
	pasted := extracttest.PDF("", fmt.Sprintf(")Tj 3 Tr(This line has no ink.)Tj ET q 612 0 0 792 0 0 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID ff> EI Q "+
		"459 0 0 594 60 20 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID %x> EI BT(", width, height, pages[0]))
	word := wordWith(t, "<p><r><inline>"+chart("a", "Screen")+"</inline></r></p>").With("word/a.png", picture(0)).Zip(t)
	for _, c := range []struct {
		name, file string
		isNamed    bool
		refusal    string
	}{
		{"scan.pdf", scan, false, ""},
		{"screenshot.pdf", screenshot, false, ""},
		{"pasted on a searchable scan.pdf", pasted, false, ""},
		{"screen.png", picture(0), true, ""},
		{"screen.png", picture(0), false, "OCR found a secret"},
		{"light.png", lightFile.String(), false, "OCR found a secret"},
		{"notice.png", picture(1), false, ""},
		{"key.png", picture(2), true, "a private key"},
		{"guide.docx", word, true, ""},
		{"guide.docx", word, false, "OCR found a secret"},
	} {
		t.Run(fmt.Sprint(c.name, " ", c.isNamed), func(t *testing.T) {
			e := extract.New(cache)
			defer e.Close()
			viewer, err := e.Viewer(t.Context(), &source.Content{SectionReader: extracttest.SectionOf(c.file), Name: c.name}, c.isNamed)
			if err != nil {
				t.Fatal(err)
			}
			defer viewer.Close()
			views, err := viewer.Page(t.Context(), 1)
			if err != nil || c.refusal != "" {
				if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want %q", err, c.refusal)
				}
				return
			}
			tesseract := exec.CommandContext(t.Context(), "tesseract", "stdin", "stdout")
			tesseract.Stdin, tesseract.Env = bytes.NewReader(raster.PNG(views[0].Image)), append(tesseract.Environ(), "OMP_THREAD_LIMIT=1")
			seen, err := tesseract.Output()
			if err != nil || !strings.Contains(string(seen), plain) || strings.Contains(string(seen), "151") {
				t.Errorf("the picture reads %q: %v", seen, err)
			}
		})
	}
}

func TestInteropAPDFOfPhotographsIsRead(t *testing.T) {
	e := extract.New(t.TempDir())
	defer e.Close()
	photograph := extracttest.PDF("", ")Tj ET 612 0 0 792 0 0 cm BI/W 2/H 2/BPC 8/CS/G/F/AHx ID 20e0c040> EI BT(")
	lines, err := extracttest.LinesOf(t, e, extracttest.Save(t, "album.pdf", photograph))
	if err != nil || lines[0].Text != "[picture]" {
		t.Errorf("got %v, %v", lines, err)
	}
}
