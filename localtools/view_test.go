package localtools

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"strings"
	"testing"

	"docagent/agent"
)

func TestPictureFilesWithoutTesseract(t *testing.T) {
	t.Setenv("PATH", "")
	var chart bytes.Buffer
	if err := png.Encode(&chart, image.NewGray(image.Rect(0, 0, 300, 200))); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"docs/chart.png": chart.String(), "docs/notes.md": "The ferry leaves at nine.\n", "docs/cut.png": chart.String()[:20]}
	open := workIn(t, files, Options{CacheDir: t.TempDir()})
	docsFor := func(sources Sources) *Docs {
		sources.ForViewing = true
		return must(open(sources))
	}

	named := docsFor(names("docs/chart.png"))
	if got := opening(t, named, "What rose?", 3000).String(); named.CheckReadable(t.Context()) != nil || !strings.Contains(got, "[picture]") {
		t.Errorf("a named picture opens as %q", got)
	}
	result, err := named.viewTool(t.Context()).Call(t.Context(), json.RawMessage(`{"path":"docs/chart.png","page":7}`))
	if err != nil || len(result.Pictures) != 1 || result.Pictures[0].Of.Path != "docs/chart.png" || result.Pictures[0].Of.StartLine != 1 {
		t.Errorf("a named picture gave %d pictures, %v", len(result.Pictures), err)
	}
	_, err = docsFor(names("docs")).viewTool(t.Context()).Call(t.Context(), json.RawMessage(`{"path":"chart.png"}`))
	if withheld, ok := errors.AsType[*agent.WithheldError](err); !ok || withheld.Of.Path != "chart.png" {
		t.Errorf("a picture that was not named gave %v", err)
	}
	if clips := named.Clips(t.Context(), []Place{{Path: "docs/chart.png", StartLine: 1, Picture: true}, {Path: "docs/chart.png", StartLine: 1}}); clips[0].Width != 300 || clips[1].Data != nil {
		t.Errorf("its clips are %+v", clips)
	}
	if err := docsFor(names("docs/cut.png")).CheckReadable(t.Context()); err == nil {
		t.Error("a damaged picture counts as a document")
	}
	if err := must(open(names("docs/chart.png"))).CheckReadable(t.Context()); err == nil {
		t.Error("a picture counts as a document where nobody can look at it")
	}

	for _, c := range []struct {
		sources    Sources
		path, want string
	}{
		{names("docs"), "chart.png", "only if the user names its file"},
		{names("docs/*"), "docs/chart.png", "only if the user names its file"},
		{names("docs"), "notes.md", "it has no [picture]"},
		{names("docs/notes.md"), "docs/chart.png", "no such"},
		{Sources{Names: []string{"docs", "docs/chart.png"}, Exclude: []string{"*.png"}}, "chart.png", "exclude"},
	} {
		tool := docsFor(c.sources).viewTool(t.Context())
		if got := reply(t, tool, `{"path":"`+c.path+`","page":1}`); !strings.Contains(got, c.want) {
			t.Errorf("%s in %v gave %q, want %q", c.path, c.sources, got, c.want)
		}
		if definition := tool.Definition(); !definition.OnDemand || definition.Job != agent.Views {
			t.Errorf("%v has nothing to look at, but offers the tool", c.sources)
		}
	}
}
