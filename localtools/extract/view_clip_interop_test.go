//go:build interop

package extract_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"docagent/localtools/extract"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

func TestInteropClipOfAScanHasOnlyItsLines(t *testing.T) {
	const cited, other = "The gangway is on the north side of the quay.", "The purser earns less than the cook does."
	cache := t.TempDir()
	width, height, pages := printed(t, cache, cited+")Tj 0 -20 Td("+other)
	scan := extracttest.PDF("", fmt.Sprintf(")Tj ET 612 0 0 792 0 0 cm BI/W %d/H %d/BPC 8/CS/G/F/AHx ID %x> EI BT(", width, height, pages[0]))
	e := extract.New(cache)
	defer e.Close()
	viewer, err := e.Viewer(t.Context(), &source.Content{SectionReader: extracttest.SectionOf(scan), Name: "scan.pdf"}, true)
	if err != nil {
		t.Fatal(err)
	}
	defer viewer.Close()
	line := source.LineRange{From: 2, To: 2} // the first says that OCR has read the page
	clip, err := viewer.Clip(t.Context(), line, line, nil)
	if err != nil {
		t.Fatal(err)
	}
	tesseract := exec.CommandContext(t.Context(), "tesseract", "stdin", "stdout", "--psm", "6")
	tesseract.Stdin, tesseract.Env = bytes.NewReader(raster.PNG(clip.Image)), append(tesseract.Environ(), "OMP_THREAD_LIMIT=1")
	seen, err := tesseract.Output()
	if err != nil || len(clip.Lines) != 1 || !strings.Contains(string(seen), "gangway") || strings.Contains(string(seen), "purser") {
		t.Errorf("the clip has the lines %v and reads %q: %v", clip.Lines, seen, err)
	}
}
