package ui

import "testing"

func TestPlainText(t *testing.T) {
	for line, want := range map[string]string{
		`## Limits<a name="limits"></a>`:                           "Limits",
		"    + **Timeout** is `900` [seconds](https://a.test/)\\.": "Timeout is 900 seconds.",
		"| Memory | 128 MB |":                                      "Memory | 128 MB",
		"2*3*4 in __init__.py is ~~5~~ -24":                        "2*3*4 in __init__.py is ~~5~~ -24",
	} {
		if got := PlainText(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
