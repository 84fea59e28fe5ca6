//go:build interop

package cypher

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"docagent/internal/testbin"
)

// pipe runs docagent with the lines on its stdin, as a shell would.
func (g graph) pipe(command string, lines ...string) string {
	g.Helper()
	process := exec.Command(testbin.Path(g), strings.Fields(command)...)
	process.Dir = g.TempDir()
	process.Env = testbin.Env(process.Dir, "TZ=Europe/Berlin", "NEO4J_URI="+g.config.URI,
		"NEO4J_USERNAME="+g.config.Username, "NEO4J_PASSWORD="+g.config.Password, "NEO4J_DATABASE="+g.config.Database)
	process.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	var stderr strings.Builder
	process.Stderr = &stderr
	stdout, err := process.Output()
	if err != nil {
		g.Fatalf("docagent %s: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

func toolCall(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

func wantMatches(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("no %s in:\n%s", pattern, output)
		}
	}
}

func TestInteropOneLineAProcess(t *testing.T) {
	g := newGraph(t)
	for _, test := range [][]string{
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}`,
			`"protocolVersion":"2024-11-05"`},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{}}`, `"enable-admin-cypher".*"read-cypher"`},
		// Berlin's clocks skip this half past two.
		{toolCall(3, readTool, `{"cypherQuery":"RETURN localdatetime('2024-03-31T02:30') AS t"}`), `2024-03-31T02:30:00`},
		{toolCall(4, enableTool, `{"permission":"write"}`), `"id":4,"result".*admin-cypher is now available`, `notifications/tools/list_changed`},
		{toolCall(5, adminTool, `{"cypherQuery":"SHOW USERS"}`), `"id":5,"error".*unknown tool`},
	} {
		wantMatches(t, g.pipe("serve cypher", test[0]), test[1:]...)
	}
}

func TestInteropEnableThenUse(t *testing.T) {
	g := newGraph(t)
	for _, command := range []string{"serve cypher", "mcp rpc --server cypher"} {
		output := g.pipe(command,
			toolCall(1, enableTool, `{"permission":"write"}`),
			toolCall(2, adminTool, `{"cypherQuery":"SHOW CURRENT USER YIELD user"}`))
		wantMatches(t, output, `list_changed`, `rows.*user.*`+regexp.QuoteMeta(g.config.Username))
	}
}
