package extract

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/localtools/source"
)

func TestWebPages(t *testing.T) {
	const framed = `<title>Keys</title><div>Menu</div><main><h2 id="a">Own</h2><p>Text</main><footer>Copyright</footer>`
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"https://site.test/a.html", framed, []string{"# Keys", "## Own → a", "Text"}},
		{"saved.html", framed, []string{"# Keys", "Menu", "## Own", "Text", "Copyright"}},
		{"https://site.test/a.html", `<title>T</title><main></main><p>Beside an empty main`, []string{"# T", "Beside an empty main"}},
		{"https://site.test/a.html", `<table><tr><td>Menu<td><div role="main" id="top"><h1>In a cell</h1></div></table>`, []string{"# In a cell"}},
		{"https://site.test/a.html", `<section id="s"><span id="label"></span><h1>Sphinx<a class="headerlink">¶</a></h1><h2>None</h2></section>
			<section id="method.spin"><a>Source</a><h4><a href="#method.spin">§</a>spin<button>Copy item path</button></h4></section>
			<a name="old"></a><h2>Before</h2><h2><span id="in">Inside</span></h2><p id="far">Text<h2>Far</h2>
			<table><tr><td><h3 id="cell">A</h3><td>B</table>`,
			[]string{"# Sphinx → s", "## None", "Source", "#### spin → method.spin", "## Before → old", "## Inside → in", "Text", "## Far", "A | B"}},
		{"https://site.test/a.md", "# Set up `v2.1`\n## Use {#how}\n## Again\n## Again",
			[]string{"# Set up `v2.1` → set-up-v21", "## Use {#how} → how", "## Again → again", "## Again → again-1"}},
	} {
		content := &source.Content{SectionReader: io.NewSectionReader(strings.NewReader(c.text), 0, int64(len(c.text))), Name: c.name}
		var got []string
		for line, err := range New("").Lines(t.Context(), content) {
			if err != nil || line.Number != len(got)+1 {
				t.Fatal(line, err)
			}
			got = append(got, strings.TrimSuffix(line.Text+" → "+line.Anchor, " → "))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.text, diff)
		}
	}
}
