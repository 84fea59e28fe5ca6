package passage

import "testing"

func TestReference(t *testing.T) {
	for want, p := range map[string]Passage{
		"a.pdf:1-2 (page 3)":                               {Path: "a.pdf", Page: 3},
		"https://site.test/a/ (lines 1-2)":                 {Path: "https://site.test/a/"},
		"https://site.test/a.pdf#page=3 (lines 1-2)":       {Path: "https://site.test/a.pdf", Page: 3},
		"https://site.test/a/#caf%C3%A9%20bar (lines 1-2)": {Path: "https://site.test/a/", Anchor: "café bar"},
	} {
		p.StartLine, p.EndLine = 1, 2
		if got := p.Reference(); got != want || p.Anchor != "" && AnchorOf(p.URL()) != p.Anchor {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
