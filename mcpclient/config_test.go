package mcpclient

import (
	"encoding/binary"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func targetsOf(t *testing.T, path, content string) ([]Target, error) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	variables := Variables{
		Get:      func(name string) string { return map[string]string{"KEY": "k${1}"}[name] },
		ReadFile: func(string) (map[string]string, error) { return map[string]string{"PORT": "1", "FILE": "yes"}, nil },
	}
	entries, err := ReadConfig(path)
	var targets []Target
	for _, entry := range entries {
		if !entry.Disabled {
			target, err := entry.Target(variables)
			if err != nil {
				return nil, err
			}
			targets = append(targets, target)
		}
	}
	return targets, err
}

func TestConfigFilesAsPeopleSaveThem(t *testing.T) {
	workspace := t.TempDir()
	if err := os.Mkdir(filepath.Join(workspace, ".vscode"), 0o700); err != nil {
		t.Fatal(err)
	}
	const servers = `{
		// the café's files
		"files": {"command": "npx", "args": ["-y", "${workspaceFolder}", 8, "C:\\new"], "envFile": ".env", "env": {"PORT": 80, "DEBUG": true, "K": "${env:KEY}",},},
		"line": {"type": "stdio", "command": "uvx 'my server'"}, /* another client's fields */
		"web": {"serverUrl": " https://${HOST:-example.com}/mcp", "headers": {"x-key": "Bearer ${KEY}"}, "alwaysAllow": []},
		"off": {"disabled": true, "command": "${UNSET}"},
	}`
	want := []Target{
		{Name: "files", Command: "npx", Args: []string{"-y", workspace, "8", `C:\new`}, Env: []string{"DEBUG=true", "FILE=yes", "K=k${1}", "PORT=80"}},
		{Name: "line", Command: "uvx", Args: []string{"my server"}},
		{Name: "web", URL: "https://example.com/mcp", Headers: http.Header{"X-Key": {"Bearer k${1}"}}},
	}
	clean := `{"mcpServers": ` + servers + "}"
	powerShell, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
	for name, content := range map[string]string{
		"clean":           clean,
		"VS Code":         `{"inputs": [], "servers": ` + servers + "} // the end",
		"settings.json":   `{"editor.tabSize": 2, "mcp": {"servers": ` + servers + "}}",
		"Notepad":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"PowerShell":      string(powerShell),
		"carriage return": strings.ReplaceAll(clean, "\n", "\r"),
	} {
		got, err := targetsOf(t, filepath.Join(workspace, ".vscode", "mcp.json"), content)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestConfigMistakesAreNamedAndKeysAreNot(t *testing.T) {
	entry := func(fields string) string { return "{\"mcpServers\": {\n\"a\": {" + fields + "}}}" }
	for _, test := range [][2]string{
		{"", "names no servers"},
		{`{"command": "npx"}`, "names no servers"},
		{entry(`"env": {"K": hunter2}`), "line 2, column 20"},
		{entry(`"command": "C:\Users\hunter2"`), `write each \`},
		{entry(`"command": "C:\tools\run.exe"`), `write each \`},
		{"```json\n{}\n```", "remove the ```"},
		{entry(`“command”: “x”`), "curly quotes"},
		{entry(`"command": "x", "args": "hunter2"`), `"args" is a list`},
		{entry(`"command": "x", "url": "http://h"`), `either a "command" or a "url"`},
		{entry(`"url": "localhost:80?key=hunter2"`), "not a whole address"},
		{entry(`"url": "${UNSET}"`), "UNSET is not set"},
		{entry(`"url": "http://h", "headers": {"K": "${input:key}"}`), "only VS Code can prompt"},
		{entry(`"url": "http://h", "headers": {"K": "hunter2\r\nHost: x"}`), "line break"},
		{`{"mcpServers": {"a": {}, "a": {}}}`, `"a" twice`},
		{strings.Repeat("[", 1<<20), "too many"},
		{strings.Repeat(" ", maxConfigBytes+1), "larger than 8 MB"},
	} {
		_, err := targetsOf(t, filepath.Join(t.TempDir(), "mcp.json"), test[0])
		if err == nil || !strings.Contains(err.Error(), test[1]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80s: got %v, want %s", test[0], err, test[1])
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte(`{"servers": {"a": {"command": "x 'y", "args": [1, "${A:-b}"], "env": {"K": null}}, /**/ "b": {"url": "http://${env:H}"},}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parseConfig(string(data))
		for _, entry := range entries {
			target, err := entry.Target(Variables{strings.ToLower, func(string) (map[string]string, error) { return nil, nil }})
			if err == nil && (target.URL == "") == (target.Command == "") {
				t.Errorf("%+v is neither remote nor a child", target)
			}
		}
	})
}

func TestSplitCommand(t *testing.T) {
	for line, want := range map[string][]string{
		`npx  -y "a b" 'c "d"' e\ f ""`:      {"npx", "-y", "a b", `c "d"`, "e f", ""},
		`"C:\Program Files\x.exe" D:\new\to`: {`C:\Program Files\x.exe`, `D:\new\to`},
		`echo $HOME; rm *`:                   {"echo", "$HOME;", "rm", "*"},
		`x "open`:                            nil,
		` `:                                  nil,
	} {
		if got, err := SplitCommand(line); !cmp.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: got %q, %v", line, got, err)
		}
	}
}
