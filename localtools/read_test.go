package localtools

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"docagent/agent"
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
			if size := len(result.String()); size > readPageBytes+100 || page.EndLine-page.StartLine != strings.Count(page.Text, "\n") {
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
		`{"path":"./team/handbook.md","start_line":null,"end_line":null}`: "[1] team/handbook.md:1-3\n1\tone\n2\ttwo\n3\tthree",
		`{"path":"team/handbook.md","start_line":"2","end_line":2.0}`:     "[1] team/handbook.md:2-2\n2\ttwo",
		`{"path":"team/handbook.md","start_line":3,"end_line":99}`:        "[1] team/handbook.md:3-3\n3\tthree",
		`{"path":"caf\u00e9.md"}`:                                         "1\tx",
		`{"path":"empty.md"}`:                                             "The document is empty.",

		`{"path":"team/handbook.md","start_line":4}`:              "there is no line 4: it has 3 lines",
		`{"path":"team/handbook.md","start_line":3,"end_line":2}`: "the range 3-2 ends before it starts",
		`{"path":"team/handbook.md","offset":50}`:                 "line 1 ends before offset 50: leave offset out",
		`{"path":"team/handbook.md","start_line":"top"}`:          "start_line must be a whole number",
		`{"path":"team/handbook.md","line_start":2}`:              `no argument "line_start": it takes end_line, offset, path, start_line`,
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
