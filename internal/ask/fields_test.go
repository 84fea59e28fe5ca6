package ask

import (
	"fmt"
	"testing"
)

func TestParseFields(t *testing.T) {
	for text, want := range map[string]string{
		"company, year,revenue: in USD millions,": "[{company } {year } {revenue in USD millions}] <nil>",
		"total: net (after tax, rounded), due":    "[{total net (after tax, rounded)} {due }] <nil>",
		"total: net, rounded; due":                "[{total net, rounded} {due }] <nil>",
		"a, A":                                    "[] A is named twice",
	} {
		fields, err := ParseFields(text)
		if got := fmt.Sprint(fields, " ", err); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}
