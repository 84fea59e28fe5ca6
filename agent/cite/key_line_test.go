package cite

import (
	"strings"
	"testing"
)

func TestKeyWords(t *testing.T) {
	filler := strings.Repeat("Other matters arose in 2019. ", 30)
	for _, tc := range []struct{ text, answer, want string }{
		{filler + "Revenue was 5,466,312 thousand. " + filler, "Other matters arose [2]. Revenue was $5,466 million [1].", "Revenue was 5,466,312"},
		{filler + "Refunds need a receipt. " + filler, "A receipt is needed for refunds [1].", "Refunds need a receipt"},
		{strings.Repeat("其他事项。", 50) + "保修期为24个月。", "保修期为24个月 [1]。", "保修期为24个"},
		{"Nothing \xff alike.", "Yes [1].", ""},
	} {
		if from, to := (Citation{Number: 1}).KeyWords(tc.text, tc.answer, 60); tc.text[from:to] != tc.want {
			t.Errorf("%q: got %q, want %q", tc.answer, tc.text[from:to], tc.want)
		}
	}
}

func TestKeyLineCarriesTheClaim(t *testing.T) {
	var s Shown
	s.Add(1, excerptOf("a.md", 7, "# Warehouses in 2021\nIn 2021 the company opened warehouses.\nIt operated 815 of them.\nThe company leases the land under some warehouses."))
	s.Add(2, excerptOf("b.md", 1, "Other words."))
	for reply, want := range map[string]string{
		"In 2021 the company had 815 warehouses [1].":                     "It operated 815 of them.",
		"Words [2]. In 2021 some warehouses stood on leased land [2, 1].": "The company leases the land under some warehouses.",
		"The company opened warehouses in 2021 [1].":                      "In 2021 the company opened warehouses.",
	} {
		answer := s.Check(reply)
		FindKeyLines(answer.Text, answer.Citations, answer.Marks())
		if got := answer.Citations[len(answer.Citations)-1].KeyText(); got != want {
			t.Errorf("%q: got %q", reply, got)
		}
	}
}
