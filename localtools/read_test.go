package localtools

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"docagent/agent"
	"docagent/localtools/source"
)

// docsOf opens a new folder that holds the given files.
func docsOf(t *testing.T, files map[string]string) *Docs {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	docs, err := Open(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { docs.Close() })
	return docs
}

// reply returns what the model would read after a call.
func reply(t *testing.T, tool agent.Tool, arguments string) string {
	result, err := tool.Call(t.Context(), json.RawMessage(arguments))
	if err != nil {
		return "error: " + err.Error()
	}
	return result.String()
}

func TestPagesAddUpToTheDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	wayOn := regexp.MustCompile(`start_line=(\d+)(?:, offset=(\d+))?`)
	for range 30 {
		lines := make([]string, 1+random.IntN(200))
		for i := range lines {
			word := []string{"word ", "語", "x", ""}[random.IntN(4)]
			lines[i] = strings.Repeat(word, random.IntN([]int{3, 20, 20, 20, 20, 20, 400, 6000}[random.IntN(8)]))
		}
		want := strings.Join(lines, "\n")
		tool := docsOf(t, map[string]string{"a.txt": want + "\n"}).readTool()

		var got strings.Builder
		for arguments := `{"path":"a.txt"}`; arguments != ""; {
			result, err := tool.Call(t.Context(), json.RawMessage(arguments))
			if err != nil {
				t.Fatal(err)
			}
			page := result.Passages[0]
			if size := len(result.String()); size > readPageBytes+150 || page.EndLine-page.StartLine != strings.Count(page.Text, "\n") {
				t.Fatalf("%s gives %d bytes as %s", arguments, size, page.Location())
			}
			if page.StartLine > 1 && page.Offset == 0 {
				got.WriteByte('\n')
			}
			got.WriteString(page.Text)
			arguments = ""
			if next := wayOn.FindStringSubmatch(result.Text); next != nil {
				arguments = fmt.Sprintf(`{"path":"a.txt","start_line":%s,"offset":%q}`, next[1], next[2])
			}
		}
		if got.String() != want {
			t.Fatalf("the pages hold %d bytes, the document %d", got.Len(), len(want))
		}
	}
}

func TestReadDoc(t *testing.T) {
	tool := docsOf(t, map[string]string{
		"team/handbook.md": "one\ntwo\nthree\n", "team/employee-ada.md": "x", "notes/handbook.md": "x",
		"cafe\u0301.md": "x", "empty.md": "", ".env": "x", "photo.png": "x",
	}).readTool()
	for arguments, want := range map[string]string{
		`{"path":"./team/handbook.md","start_line":null,"end_line":null}`: "[1] team/handbook.md:1-3\n1\tone\n2\ttwo\n3\tthree\n\nThis is the whole document.",
		`{"path":"team/handbook.md","start_line":"2","end_line":2.0}`:     "[1] team/handbook.md:2-2\n2\ttwo\n\nThis is part of the document: lines 2-2 of 3.",
		`{"path":"team/handbook.md","start_line":3,"end_line":99}`:        "[1] team/handbook.md:3-3\n3\tthree\n\nThis is part of the document: lines 3-3 of 3.",
		`{"path":"caf\u00e9.md"}`:                                         "1\tx\n\nThis is the whole document.",
		`{"path":"empty.md"}`:                                             "The document is empty.",

		`{"path":"team/handbook.md","start_line":4}`:              "there is no line 4: it has 3 lines",
		`{"path":"team/handbook.md","start_line":3,"end_line":2}`: "the range 3-2 ends before it starts",
		`{"path":"team/handbook.md","offset":50}`:                 "line 1 ends before offset 50: leave offset out",
		`{"path":"team/handbook.md","start_line":"top"}`:          "start_line must be a whole number",
		`{"path":"team/handbook.md","line_start":2}`:              `no argument "line_start": it takes end_line, offset, page, path, section, start_line`,
		`{"path":["a"]}`: "path must be a string",
		`[]`:             "must be one JSON object",
		`{}`:             "path is missing: name the document to read",

		`{"path":"team/handbok.md"}`:                  "no such document; nearest: team/handbook.md, notes/handbook.md",
		`{"path":"/home/user/docs/Employee-Ada.txt"}`: "outside the folder; nearest: team/employee-ada.md",
		`{"path":"C:\\docs\\employee-ada.md"}`:        "nearest: team/employee-ada.md",
		`{"path":".env"}`:                             `".env": hidden, ignored or a private key`,
		`{"path":"team"}`:                             "a folder, not a document; nearest: team/employee-ada.md, team/handbook.md",
		`{"path":"photo.png"}`:                        "an image",
	} {
		if got := reply(t, tool, arguments); !strings.HasSuffix(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", arguments, got, want)
		}
	}
}

func TestReadingInsideATableGivesItsColumnNames(t *testing.T) {
	table := "# Stock\n\n## Parts\n\n| Part | On hand |\n| --- | --- |\n" + strings.Repeat("| Valve | 8 |\n", 50) + "\nThat is all.\n"
	tool := docsOf(t, map[string]string{"a.md": table}).readTool()
	for arguments, want := range map[string]string{
		`{"path":"a.md","start_line":40,"end_line":40}`: "[1] a.md:40-40 | Stock > Parts\n5\t| Part | On hand |\n40\t| Valve | 8 |\n",
		`{"path":"a.md","start_line":58}`:               "[1] a.md:58-58 | Stock > Parts\n58\tThat is all.\n",
	} {
		if got := reply(t, tool, arguments); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", arguments, got, want)
		}
	}
}

// A countedText opens every name as its text, and counts the bytes that are read.
type countedText struct {
	source.Source
	text string
	read *atomic.Int64
}

func (c countedText) Open(name string) (*source.Content, error) {
	return &source.Content{SectionReader: io.NewSectionReader(c, 0, int64(len(c.text))), Name: name}, nil
}

func (c countedText) ReadAt(p []byte, offset int64) (int, error) {
	n, err := strings.NewReader(c.text).ReadAt(p, offset)
	c.read.Add(int64(n))
	return n, err
}

func TestPagingReadsAHugeFileOnlyAFewTimes(t *testing.T) {
	const lines, linesPerPage = 20_000, 100
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "request %d was served in good time\n", i+1)
	}
	folder, err := source.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	text := countedText{folder, log.String(), new(atomic.Int64)}
	docs := New(Options{}, source.Mount{Source: text})
	defer docs.Close()
	tool := docs.readTool()
	// Two readers take turns, one in each half.
	for first := 1; first < lines/2; first += linesPerPage {
		for _, from := range []int{first, first + lines/2} {
			got := reply(t, tool, fmt.Sprintf(`{"path":"a.log","start_line":%d,"end_line":%d}`, from, from+linesPerPage-1))
			if !strings.Contains(got, fmt.Sprintf("\n%d\trequest %[1]d was", from)) || !strings.HasSuffix(got, " of 20000.") {
				t.Fatalf("from line %d: %s", from, got)
			}
		}
	}
	if times := text.read.Load() / int64(log.Len()); times > 8 {
		t.Errorf("the file was read %d times", times)
	}
}

func TestPagingSeesAnEdit(t *testing.T) {
	docs := docsOf(t, map[string]string{"a.log": strings.Repeat("old\n", pauseAfterBytes)})
	for range 2 {
		reply(t, docs.readTool(), `{"path":"a.log","end_line":9}`)
	}
	if err := os.WriteFile(filepath.Join(docs.Root(), "a.log"), []byte(strings.Repeat("new\n", 10)), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := reply(t, docs.readTool(), `{"path":"a.log","start_line":10}`); !strings.HasSuffix(got, "10\tnew\n\nThis is part of the document: lines 10-10 of 10.") {
		t.Error(got)
	}
}

func TestAPageIsNamedByTheHeadingsThatOpenIt(t *testing.T) {
	tool := docsOf(t, map[string]string{"a.md": "# Income\nSales\n\n# Acme\n# Balance sheet\n## Assets\nCash\n"}).readTool()
	result, err := tool.Call(t.Context(), json.RawMessage(`{"path":"a.md","start_line":3}`))
	if err != nil || result.Passages[0].Heading != "Balance sheet" {
		t.Errorf("got %+v, %v", result.Passages, err)
	}
}
