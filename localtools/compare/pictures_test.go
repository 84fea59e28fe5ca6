package compare

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
)

func linesIn(f format.Format, lines ...string) Document {
	d := Document{Path: "a" + f.Extension(), Format: f}
	for i, text := range lines {
		d.Lines = append(d.Lines, doc.Line{Number: i + 1, Text: text})
	}
	return d
}

func TestPictures(t *testing.T) {
	word := linesIn(format.DOCX, fees, "[picture: A bar chart]", "Figure 1: Fees by year", goods)
	for name, c := range map[string]struct {
		before, after Document
		changes       int
	}{
		"its PDF":           {word, linesIn(format.PDF, fees, "[picture: Figure 1: Fees by year]", "[picture]", goods), 0},
		"another caption":   {word, linesIn(format.PDF, fees, "[picture: Figure 1: Fees by month]", goods), 1},
		"a picture removed": {word, linesIn(format.DOCX, fees, "Figure 1: Fees by year", goods), 1},
		"two PDFs":          {linesIn(format.PDF, fees, goods), linesIn(format.PDF, fees, "[picture]", goods), 0},
		"typed brackets":    {word, linesIn(format.Text, fees, "", "[picture: to follow]", "", "Figure 1: Fees by year", "", goods), 1},
	} {
		result := Documents(c.before, c.after)
		if len(result.Changes) != c.changes || !result.HasPictures || result.Unread != nil {
			t.Errorf("%s: changes %q, pictures %t, unread %v; want %d changes", name, described(result.Changes), result.HasPictures, result.Unread, c.changes)
		}
	}
}

func TestFilesOfPicturesAloneAreNotCalledTheSame(t *testing.T) {
	pictures := linesIn(format.DOCX, "[picture]")
	unread := Unread{Path: "a.docx", Reason: "it has only pictures, which are not compared"}
	if diff := cmp.Diff([]Unread{unread, unread}, Documents(pictures, pictures).Unread); diff != "" {
		t.Error(diff)
	}
}
