package index

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/localtools/index/indextest"
	"docagent/localtools/source"
)

func TestWherePassagesEndAndWhatTheyCarry(t *testing.T) {
	const head = "Table: Stock\n! Part | On hand\n! --- | ---\n"
	prose := strings.Repeat("Some words about the stock, which fill a line.\n", 25)
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"headings and pages": {"\n# Guide\n\n## Leave\nTen days.\n\n## Pay\nMonthly.\n\fIn euros.\n\n",
			[]string{"a:2-5 Guide > Leave", "a:7-8 Guide > Pay", "a:9-9 (page 1) Guide > Pay"}},
		"a title":               {"title: Osprey\nmeta: x\n## History\nOld.", []string{"a:1-2 Osprey", "a:3-4 Osprey > History"}},
		"a title said again":    {"title: Osprey\n# Osprey\nOld.", []string{"a:1-1 Osprey", "a:2-3 Osprey"}},
		"footers":               {"One.\nfooter: 1\n\ffooter: Report\nTwo.", []string{"a:1-1", "a:4-4 (page 1)"}},
		"a small table":         {"Intro.\n" + head + indextest.Rows(5) + "After.", []string{"a:1-10"}},
		"a table after prose":   {prose + head + indextest.Rows(20), []string{"a:1-25", "a:26-48"}},
		"a short table":         {"# Parts\n" + head + indextest.Rows(65) + "After.", []string{"a:1-69 Parts", "a:70-70 Parts"}},
		"a long table":          {head + indextest.Rows(120) + "\n" + prose, []string{"a:1-43", "a:44-84 1 2", "a:85-125 1 2", "a:126-149"}},
		"the next page":         {head + indextest.Rows(1) + "footer: 1\n\f| x | 1 |", []string{"a:1-4", "a:6-6 (page 1) 1 2"}},
		"a second table":        {head + indextest.Rows(1) + "! Name | Age\n| Ann | 3 |\n\f| Bob | 4 |", []string{"a:1-6", "a:7-7 (page 1) 5"}},
		"a table without names": {head + indextest.Rows(1) + "Prose.\n| Ann | 3 |\n\f| Bob | 4 |", []string{"a:1-6", "a:7-7 (page 1)"}},
	} {
		var got []string
		for p, err := range split("a", corpus{"a": tc.text}.Lines(t.Context(), source.File{Path: "a"})) {
			must(t, err)
			p.unpack()
			place := strings.TrimSpace(p.Location() + " " + p.Titles())
			for _, line := range p.Header {
				place += fmt.Sprint(" ", line.Number)
			}
			got = append(got, place)
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
