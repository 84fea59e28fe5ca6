package cite

import (
	"strings"
	"testing"
)

func TestKeyText(t *testing.T) {
	filler := strings.Repeat("Other matters arose in 2019. ", 30)
	for _, tc := range []struct{ text, answer, want string }{
		{filler + "Revenue\twas 5,466,312 thousand. " + filler, "Other matters arose [2]. Revenue was $5,466 million [1].", "Revenue was 5,466,312"},
		{filler + "Refunds need a receipt. " + filler, "A receipt is needed for refunds [1].", "Refunds need a receipt"},
		{strings.Repeat("其他事项。", 50) + "保修期为24个月。", "保修期为24个月 [1]。", "保修期为24个"},
		{"Nothing \xff alike.", "Yes [1].", ""},
	} {
		c := Citation{Number: 1, StartLine: 7, KeyLine: 8, Text: "Title\n" + tc.text}
		if line, from, to := c.KeyText(tc.answer, 60); line == "" || line[from:to] != tc.want {
			t.Errorf("%q: got %q, want %q", tc.answer, line[from:to], tc.want)
		}
	}
	for _, keyLine := range []int{0, 3, 99} {
		if line, _, _ := (Citation{StartLine: 7, KeyLine: keyLine, Text: "a"}).KeyText("a", 60); line != "" {
			t.Errorf("line %d: got %q", keyLine, line)
		}
	}
}
