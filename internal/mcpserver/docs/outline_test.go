package docs_test

import (
	"strings"
	"testing"

	"docagent/internal/mcpserver/servertest"
)

func TestOutline(t *testing.T) {
	session := connect(t, folderOf(t, map[string]string{
		"guide.md": guide + "\n## Tides\n\nTwice a day.\n",
		"plain.md": "No heading.\n",
		"deep.md":  "# Book\n" + strings.Repeat("## Part\n"+strings.Repeat("### Rule\n", 150), 2),
		"flat.md":  "# Log\n" + strings.Repeat("## Day\n", 500),
	}))
	for arguments, want := range map[string]string{
		`{"path":"guide.md"}`:                            "1-7 # Guide\n5-7 ## Tides",
		`{"path":"plain.md"}`:                            "There are no headings: use read_doc or search_docs.",
		`{"path":"deep.md"}`:                             "1-303 # Book\n2-152 ## Part\n153-303 ## Part\nHeadings below level 2 are left out: pass a section's start_line and end_line for its own.",
		`{"path":"deep.md","start_line":2,"end_line":3}`: "2-152 ## Part\n3-3 ### Rule",
		`{"path":"flat.md"}`:                             "200-200 ## Day\nThere are more: pass start_line=201.",
	} {
		if got := servertest.Text(servertest.Call(t, session, "outline_doc", arguments)); !strings.HasSuffix(got, want) {
			t.Errorf("%s gave %q, want it to end in %q", arguments, got, want)
		}
	}
	if result := servertest.Call(t, session, "outline_doc", `{"path":"gide.md"}`); !result.IsError {
		t.Error("a wrong path gave no error")
	}
}
