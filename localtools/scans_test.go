package localtools

import (
	"fmt"
	"strings"
	"testing"

	"docagent/localtools/extract/pdf"
)

func TestMain(m *testing.M) {
	pdf.ServeIfChild()
	m.Run()
}

func TestAModelIsToldOfUnreadScans(t *testing.T) {
	t.Setenv("PATH", "")
	file := "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R 5 0 R]/Count 2/MediaBox[0 0 612 792]" +
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
	for i, content := range []string{"BT/F 12 Tf 72 400 Td(The gangway is on the north side.)Tj ET", "612 0 0 792 0 0 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID 60> EI"} {
		file += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/Contents %d 0 R>>endobj\n%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(content), content)
	}
	files := manual()
	files["log.pdf"] = file + "trailer<</Root 1 0 R>>"
	open := workIn(t, files, Options{})
	docs := must(open(names(".")))

	const note = "were not searched, in: log.pdf."
	if got := opening(t, docs, "Where is the gangway?", 3000).String(); !strings.Contains(got, note) || !strings.Contains(got, "log.pdf:1-1 (page 1)\n") {
		t.Errorf("the opening is %q", got)
	}
	for arguments, isTold := range map[string]bool{`{"query":"anchor"}`: true, `{"query":"leave","path":"hr"}`: false} {
		if got := reply(t, docs.searchTool(t.Context()), arguments); strings.Contains(got, note) != isTold {
			t.Errorf("%s gave %q", arguments, got)
		}
	}
	if got := reply(t, docs.readTool(), `{"path":"log.pdf","page":2}`); !strings.Contains(got, "can only be looked at") {
		t.Errorf("the scan reads as %q", got)
	}
	if len(docs.bookmarks.extents) > 0 {
		t.Error("the length of a document that will grow is remembered")
	}
	if got := opening(t, must(open(names("log.pdf"))), "Where is the gangway?", 3000).Text; !strings.Contains(got, "but for 1 unread scanned page") {
		t.Errorf("the whole document opens with %q", got)
	}
}
