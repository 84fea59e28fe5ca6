package report

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/ui"
	"docagent/localtools"
	"docagent/localtools/claims"
	"docagent/localtools/compare"
	"docagent/localtools/extract/pdf"
)

func TestMain(m *testing.M) {
	pdf.ServeIfChild()
	os.Exit(m.Run())
}

const secret = "sk-test-0123456789"

// write returns the path of a new report.
func write(t *testing.T, name string, result Result, options Options) string {
	t.Helper()
	options.Secrets, options.Time = strings.NewReplacer(secret, "[redacted]"), time.Now()
	file, err := NewFile(filepath.Join(t.TempDir(), name), nil)
	if err == nil {
		err = file.Write(t.Context(), result, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Name
}

func written(t *testing.T, name string, result Result, options Options) string {
	t.Helper()
	data, err := os.ReadFile(write(t, name, result, options))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// viewed parses a report as a browser would. Markdown first goes through a viewer that lets HTML pass.
func viewed(t *testing.T, name string, result Result, options Options) *html.Node {
	t.Helper()
	source := written(t, name, result, options)
	if strings.HasSuffix(name, ".md") {
		var converted bytes.Buffer
		viewer := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
		if err := viewer.Convert([]byte(source), &converted); err != nil {
			t.Fatal(err)
		}
		source = converted.String()
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// all returns the elements that match a tag, a tag and a class, or ".class".
func all(root *html.Node, selector string) (found []*html.Node) {
	tag, class, _ := strings.Cut(selector, ".")
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && (tag == "" || node.Data == tag) && (class == "" || hasClass(node, class)) {
			found = append(found, node)
		}
	}
	return found
}

func expect(t *testing.T, root *html.Node, selector string, want ...string) {
	t.Helper()
	var got []string
	for _, node := range all(root, selector) {
		got = append(got, strings.Join(strings.Fields(textOf(node)), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func cited(number int, path, words string) cite.Citation {
	return cite.Citation{Number: number, Path: path, StartLine: 1, EndLine: 1 + strings.Count(words, "\n"), Text: words, Verified: true}
}

func answered(question, answer string, citations ...cite.Citation) ask.Answer {
	return ask.Answer{Question: question, Model: "m", Outcome: agent.Outcome{Answer: answer, Stop: agent.Answered, Citations: citations}}
}

// mark gives some words of an answer a verdict, and their place in a citation if that is not 0.
func mark(a *ask.Answer, words string, verdict cite.Verdict, citation int) {
	start := strings.Index(a.Answer, words)
	m := cite.Mark{Start: start, End: start + len(words), Verdict: verdict, Citation: citation}
	if citation > 0 {
		m.From = strings.Index(a.Citations[citation-1].Text, words)
		m.To = m.From + len(words)
	}
	a.Marks = append(a.Marks, m)
}

func TestFiguresAndEvidence(t *testing.T) {
	chart := cited(2, "deck.pptx", "The tallest bar is 75.")
	chart.Picture = true
	a := answered("How is it going?", "Sales were **120** [1], up 20%, in two shops. The peak was 75 [2], with 9 staff [unsupported]. The roof leaks [3]. `a[1]` is code.",
		cited(1, "sales.md", "Year | Sales\n---|---\n2024 | 100\n2025 | 120\n\nWe have two vans."), chart, cited(3, "notes.txt", "The door is red. Rain leaks through the roof. Tea is free."))
	mark(&a, "120", cite.Checked, 1)
	mark(&a, "20%", cite.Derived, 0)
	mark(&a, "two", cite.Checked, 1)
	mark(&a, "75", cite.Checked, 2)
	mark(&a, "9 staff", cite.Unsupported, 0)
	a.Marks = append(a.Marks, cite.Mark{Start: 900, End: 999, Verdict: cite.Checked, Citation: 1, From: 800, To: 900}) // as from a damaged log
	a.Stop, a.Unread = agent.UnsupportedClaim, []string{"scan.pdf: page 4"}

	page := viewed(t, "a.html", Answers{a}, Options{})
	answer := all(page, ".prose")[0]
	expect(t, answer, "a.checked", "120")
	expect(t, answer, "a.pictured", "75")
	expect(t, answer, ".derived", "20%", "=")
	expect(t, answer, ".unsupported", "9 staff", "✗", "unsupported")
	expect(t, answer, ".cite", "1", "2", "3")
	expect(t, answer, "code", "a[1]")
	expect(t, page, "mark", "120", "75", "Rain leaks through the roof.")
	expect(t, page, ".notice", "Not verified: the answer states something that its sources were not found to support.", "This was not read:scan.pdf: page 4")
	if got := len(all(all(page, ".legend")[0], "li")); got != 4 {
		t.Errorf("the legend has %d signs, want 4", got)
	}

	markdown := written(t, "a.md", Answers{a}, Options{})
	for _, want := range []string{"**120✓**[^1], up 20% (derived)", "75 (from a picture)[^2]", "9 staff✗ **unsupported**", "[^3]: **notes.txt**", "    > The door is red. **Rain leaks through the roof.**"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("no %q in\n%s", want, markdown)
		}
	}
}

func TestRowsAreTables(t *testing.T) {
	query := cited(1, "sales.csv", "Note: one row is a total.\nshop,sum\n\"Leeds, \"\"old\"\"\nmill\",12")
	query.SQL = "SELECT shop, sum(n) FROM sales"
	for name, test := range map[string]struct {
		citation     cite.Citation
		heads, cells []string
	}{
		"query":      {query, []string{"shop", "sum"}, []string{`Leeds, "old" mill`, "12"}},
		"semicolons": {cited(1, "a.csv", "shop;sum\nLeeds;1,5"), []string{"shop", "sum"}, []string{"Leeds", "1,5"}},
		"converted":  {cited(1, "a.docx", "Sales:\nShop | Sum\nLeeds \\| York | 12\nHull | 3"), nil, []string{"Shop", "Sum", "Leeds | York", "12", "Hull", "3"}},
		"Markdown":   {cited(1, "a.md", "| a | b |\n|---|---|\n| 1 | |"), []string{"a", "b"}, []string{"1", ""}},
		"a pipeline": {cited(1, "a.sh", "ls | wc -l"), nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			for _, file := range []string{"a.html", "a.md"} {
				page := viewed(t, file, Answers{answered("?", "So [1].", test.citation)}, Options{})
				if test.heads != nil { // Markdown gives any other table an empty head
					expect(t, page, "th", test.heads...)
				}
				expect(t, page, "td", test.cells...)
			}
		})
	}
}

func TestAWideTableShowsItsHighlights(t *testing.T) {
	a := answered("?", "It is 70 [1].", cited(1, "a.csv", "shop,a,b,c,d,e,f,g,h\nLeeds,1,2,3,4,5,6,70,8"))
	mark(&a, "70", cite.Checked, 1)
	page := viewed(t, "a.html", Answers{a}, Options{})
	expect(t, all(page, ".brief")[0], "tr", "shop…g…", "Leeds…70…")
	expect(t, all(page, "details")[0], "tr", "shopabcdefgh", "Leeds123456708")
}

func TestOneSharedWordIsNoHighlight(t *testing.T) {
	a := answered("?", "You set it in the console [1].", cited(1, "a.txt", "Calls are short. Set the mode to trace them."))
	expect(t, viewed(t, "a.html", Answers{a}, Options{}), "mark")
}

func TestAChangedRowHasCells(t *testing.T) {
	side := &compare.Side{Path: "a.docx"}
	edits := []compare.Edit{{Text: "Hull | "}, {Kind: compare.Removed, Text: "45"}, {Kind: compare.Added, Text: "40"}, {Text: " | £4,800"}}
	diff := Diff{Result: compare.Result{Changes: []compare.Change{{Kind: compare.Changed, Row: "Hull", Old: side, New: side, Edits: edits}}}}
	page := viewed(t, "a.md", diff, Options{})
	expect(t, page, "td", "Hull", "45 40", "£4,800")
	expect(t, page, "del", "45")
}

func TestValues(t *testing.T) {
	name := cited(0, "a.md", "We are Acme.")
	name.Field, name.Quote = "firm.name", "Acme"
	a := answered("?", `{"firm": {"name": "Acme", "tags": ["a \"b\" 7"]}, "staff": 12, "vat": null, "none": []}`, name)
	a.Structured = true
	mark(&a, "12", cite.Unsupported, 0)
	expect(t, viewed(t, "a.html", Answers{a}, Options{}), "td", "Acme1", `a "b" 7 no source`, "12✗ unsupported", "not found", "not found")

	each := Each{Columns: []string{"firm", "staff"}, Rows: []Row{{"a.md", a}, {"b.md", ask.Failed("?", errors.New("no"))}}, Unasked: []string{"c.md"}}
	page := viewed(t, "a.html", each, Options{})
	expect(t, page, "td", `name: Acme1a "b" 7 no source`, "12✗ unsupported", "—", "—")
	expect(t, page, "mark", "Acme")
	expect(t, page, ".notice", "The run stopped early, so it did not read 1 document:c.md", "1 document gave no complete answer:b.md — Not finished: the run failed.")
}

const hostile = "<script>alert(1)</script><img src=//example.org/a onerror=alert(1)> </style></title> ![a](http://example.org/a.png) [b](javascript:alert(1))" +
	" <http://example.org> www.example.org &lt;i&gt; [^1] \x1b[31m\n\n[c]: http://example.org\n\n```\n<iframe>\n````\n\n# | <b> | `<i>`\n---\n"

// resultsWith has some words wherever a document, a model or a user has a say.
func resultsWith(words string) map[string]Result {
	c := cited(1, words+".md", words)
	c.Quote, c.URL = words[:len(words)/2], "javascript:alert(1)"
	query := cited(2, "a.csv", words)
	query.SQL = words
	a := answered(words, words+" [1][2]", c, query)
	a.Model, a.Unread = words, []string{words}
	a.Marks = []cite.Mark{{End: len(words) / 3, Verdict: cite.Checked, Citation: 1, To: len(words) / 3, Reason: words}}
	judged := a
	judged.Findings = []agent.Finding{{Claim: agent.Claim{Text: words, End: len(words)}, Verdict: agent.Partly, Citations: []cite.Citation{c}, Reason: words}}
	side := &compare.Side{Path: words}
	change := compare.Change{Kind: compare.Changed, Heading: words, Row: words, Old: side, New: side, Edits: []compare.Edit{{Text: words}, {Kind: compare.Removed, Text: words, Authors: []string{words}}}}
	return map[string]Result{
		"ask":        Answers{a, judged},
		"each":       Each{Question: words, Rows: []Row{{words, a}}},
		"check":      Check{Name: words, Draft: claims.Draft{Text: words}, Rows: []Row{{Answer: judged}}},
		"check-each": Check{Name: words, Rows: []Row{{words, judged}, {"b.md", judged}}},
		"diff":       Diff{Names: []string{words, words}, Result: compare.Result{Changes: []compare.Change{change, change}}},
	}
}

func TestTextStaysText(t *testing.T) {
	texts := []string{hostile, "", "key " + secret + " of ours, and so on"}
	pieces := strings.Split("<b>~<b>~\n~\n\n~    ~\t~|~ | ~---~`~```~\\~*~**~[1]~[~](~(x)~: ~> ~- ~1. ~# ~\"~,~é~\xff~\r~&#27;~a word~http://a.b~ [unsupported]~[unverified: ", "~")
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var words strings.Builder
		for range random.IntN(16) {
			words.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, words.String())
	}
	for _, words := range texts {
		const ours = " html head meta link title style body main section header footer aside article nav div span p h1 h2 h3 h4 h5 h6 hr br a sup" +
			" strong em mark del ins code pre blockquote ul ol li table thead tbody tr th td details summary "
		for kind, result := range resultsWith(words) {
			for _, name := range []string{"a.html", "a.md"} {
				page := viewed(t, name, result, Options{})
				for _, node := range all(page, "") {
					link := attribute(node, "href")
					isLive := node.Data == "a" && !strings.HasPrefix(link, "#") && !strings.HasPrefix(link, "mailto:") // viewers link any mail address
					if !strings.Contains(ours, " "+node.Data+" ") || isLive {
						t.Fatalf("%s in %s has <%s %v> from %q", kind, name, node.Data, node.Attr, words)
					}
				}
				if shown := textOf(page); strings.Contains(shown, secret) || ui.Clean(shown) != shown {
					t.Fatalf("%s in %s has a secret or a control character from %q", kind, name, words)
				}
			}
		}
	}
}

func TestEveryKindSaysWhatItKeptTo(t *testing.T) {
	for kind, result := range resultsWith("Plans") {
		if page := written(t, "a.md", result, Options{Scope: "page 2"}); !strings.Contains(page, "This keeps to page 2.") {
			t.Errorf("%s gave\n%s", kind, page)
		}
	}
}

func TestNoPathOutsideTheSources(t *testing.T) {
	t.Setenv("HOME", "/home/kim")
	a := answered("What is in /home/kim/work/2024/plan.md?", "Plans [1][2][3], unlike /srv/client x/other.md, /srv/client y/deal/b.md, /srv/client z/bid/b.md or /home/kim/b.md.",
		cited(1, "/home/kim/work/2024/plan.md", "a"), cited(2, "/home/kim/work/2025/plan.md", "b"), cited(3, "../../up/c.md", "Edit /etc/hosts."))
	query := cited(4, "/home/kim/work/2024/plan.md", "path\n/home/kim/work/2025/plan.md")
	query.SQL = "SELECT path FROM messages"
	a.Citations = append(a.Citations, query)
	a.Model, a.Log, a.Unread = "/opt/models/small.gguf", "/var/log/run.jsonl", []string{"/home/kim/work/2024/scan.pdf: page 1", "/mnt/disk/a.zip: from http://10.1.2.3:8080/v1 or 10.1.2.3:8080"}
	failed := ask.Failed("And?", agent.Fail(agent.Unavailable, errors.New("dial models.internal:443")))
	page := written(t, "a.md", Answers{a, failed}, Options{Sources: []string{"/srv/client x/other.md", "/srv/client y/deal/*.md", "/srv/client z/./bid/*.md"}})
	for _, private := range []string{"kim", "work", "/srv", "client", "../", "/opt", "/var", "/mnt", "10.1", "internal"} {
		if strings.Contains(page, private) {
			t.Errorf("%q is in\n%s", private, page)
		}
	}
	for _, want := range []string{"**2024/plan.md**", "**2025/plan.md**", "**c.md**", "Edit /etc/hosts.", "- scan.pdf: page 1", "small.gguf", "a server failed"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in\n%s", want, page)
		}
	}
}

// openDocs returns a folder with a table, and a PDF that has one line.
func openDocs(t *testing.T, line string) *localtools.Docs {
	t.Helper()
	content := "BT /F 12 Tf 72 700 Td (" + line + ") Tj ET"
	dir := t.TempDir()
	for name, data := range map[string]string{
		"guide.md":  guide,
		"shops.csv": "shop,sum\nLeeds,1\nYork,2\nHull,3\n",
		"a.pdf": "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
			"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n" +
			fmt.Sprintf("4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>\n", len(content), content),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	docs, err := localtools.Open(dir, localtools.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { docs.Close() })
	return docs
}

const guide = "## Limits<a name=\"limits\"></a>\nA **call** [ends](a.md) after 900 seconds\\.\n```\nls a\\.b *c*\n```"

func TestMarkdownIsShownAsAViewerWould(t *testing.T) {
	docs := openDocs(t, depots)
	a := answered("?", "After 900 seconds [1].", cited(1, "guide.md", guide))
	a.Folder = docs.Root()
	mark(&a, "900 seconds", cite.Checked, 1)
	quote := all(viewed(t, "a.html", Answers{a}, Options{Docs: docs}), ".passage")[0]
	expect(t, quote, "p", "Limits", "A call ends after 900 seconds. ``` ls a\\.b *c* ```")
	expect(t, quote, "mark", "900 seconds")
}

const depots = "We have 14 depots in the north."

func aboutDepots(docs *localtools.Docs, line, row string) ask.Answer {
	inPDF, inTable := cited(1, "a.pdf", line), cited(2, "shops.csv", row)
	inPDF.Page, inTable.StartLine, inTable.EndLine = 1, 3, 3
	a := answered("How many?", "There are 14 [1], one in York [2].", inPDF, inTable)
	a.Folder = docs.Root()
	mark(&a, "14", cite.Checked, 1)
	return a
}

func TestOriginalsAreShownOnlyIfTheyHaveTheText(t *testing.T) {
	docs := openDocs(t, depots)
	page := viewed(t, "a.html", Answers{aboutDepots(docs, depots, "York,2")}, Options{Docs: docs})
	expect(t, page, "th", "shop", "sum")
	if len(all(page, "img")) != 1 || len(all(page, "path.words")) != 1 || len(all(page, "path.lines")) != 1 {
		t.Error("want one picture, with its line and its figure marked")
	}

	page = viewed(t, "a.html", Answers{aboutDepots(docs, "We have 14 depots in the south.", "York,9")}, Options{Docs: docs})
	expect(t, page, "th")
	expect(t, page, "figure")
}

func TestTooManyChangesAreRefused(t *testing.T) {
	file, err := NewFile(filepath.Join(t.TempDir(), "a.html"), nil)
	if err != nil {
		t.Fatal(err)
	}
	err = file.Write(t.Context(), Diff{Result: compare.Result{Changes: make([]compare.Change, maxChanges+1)}}, Options{})
	if _, missing := os.Stat(file.Name); err == nil || !strings.Contains(err.Error(), "20001 changes") || missing == nil {
		t.Errorf("writing gave %v, and the file %v", err, missing)
	}
}
