package cypher

import (
	"context"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

var everything = Toolset{Read: true, Write: true, Admin: true}

func service(t *testing.T, c Config) mcpserver.Service {
	t.Helper()
	server, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return server.Service()
}

// noDatabase configures a server whose database has stopped.
func noDatabase(t *testing.T, tools Toolset) Config {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	return Config{URI: "bolt://" + listener.Addr().String(), Tools: tools, Timeout: time.Minute}
}

func wantTools(t *testing.T, session *mcp.ClientSession, want ...string) {
	t.Helper()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tool := range list.Tools {
		got = append(got, tool.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("tools = %v, want %v", got, want)
	}
	for _, name := range []string{readTool, schemaTool, writeTool, adminTool, enableTool} {
		if slices.Contains(want, name) {
			continue
		}
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name}); err == nil {
			t.Errorf("%s is not listed, yet can be called", name)
		}
	}
}

func wantError(t *testing.T, result *mcp.CallToolResult, want string) {
	t.Helper()
	if got := servertest.Text(result); !result.IsError || !strings.Contains(got, want) {
		t.Errorf("got %.300q (an error: %t), want an error with %q", got, result.IsError, want)
	}
}

func enable(t *testing.T, session *mcp.ClientSession) {
	t.Helper()
	if result := servertest.Call(t, session, enableTool, `{"permission":"write"}`); result.IsError {
		t.Fatal(servertest.Text(result))
	}
}

func TestToolDefinitions(t *testing.T) {
	session := servertest.Client{}.Connect(t, service(t, noDatabase(t, everything)))
	servertest.SnapshotTools(t, session, "testdata/tools.json")
	enable(t, session)
	servertest.SnapshotTools(t, session, "testdata/tools-enabled.json")
}

func TestToolsets(t *testing.T) {
	for _, test := range []struct{ names, readOnly, want string }{
		{"", "", "enable-admin-cypher get-schema read-cypher write-cypher"},
		{" ALL ", "false", "enable-admin-cypher get-schema read-cypher write-cypher"},
		{"read-cypher", "", "get-schema read-cypher"},
		{" Write-Cypher , admin-cypher,", "0", "enable-admin-cypher write-cypher"},
		{"all", " tRuE ", "get-schema read-cypher"},
		{"write-cypher", "1", "get-schema read-cypher"},
	} {
		tools, err := ParseToolset(test.names, test.readOnly)
		if err != nil {
			t.Fatal(err)
		}
		wantTools(t, servertest.Client{}.Connect(t, service(t, noDatabase(t, tools))), strings.Fields(test.want)...)
	}
	for _, bad := range [][2]string{{"read", ""}, {",", ""}, {"read-cypher,drop", "true"}, {"all", "ture"}} {
		if tools, err := ParseToolset(bad[0], bad[1]); err == nil {
			t.Errorf("ParseToolset(%q) = %+v, want an error", bad, tools)
		}
	}
}

func TestAdminToolAppearsInOneSessionOnly(t *testing.T) {
	url := servertest.Listen(t, service(t, noDatabase(t, Toolset{Admin: true})), mcpserver.HTTPOptions{})
	dial := func(changed chan<- struct{}) *mcp.ClientSession {
		return servertest.Client{Options: &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		}}.Dial(t, url)
	}
	callerTold, otherTold := make(chan struct{}, 2), make(chan struct{}, 2)
	caller, other := dial(callerTold), dial(otherTold)

	wantError(t, servertest.Call(t, caller, enableTool, `{"permission":"read"}`), `"permission": "write"`)
	wantTools(t, caller, enableTool)
	enable(t, caller)
	select {
	case <-callerTold:
	case <-time.After(30 * time.Second):
		t.Fatal("no list_changed")
	}
	wantTools(t, caller, adminTool)
	wantTools(t, other, enableTool)
	wantTools(t, dial(otherTold), enableTool)
	if len(otherTold) > 0 {
		t.Error("another session got list_changed")
	}
}

func TestBothErasWithoutTheAdminTool(t *testing.T) {
	url := servertest.Listen(t, service(t, noDatabase(t, Toolset{Read: true})), mcpserver.HTTPOptions{})
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		session := servertest.Client{Version: version}.Dial(t, url)
		if got := session.InitializeResult().ProtocolVersion; got != version {
			t.Errorf("negotiated %s, want %s", got, version)
		}
		if diff := cmp.Diff(mcpserver.FixedLists(), session.InitializeResult().Capabilities); diff != "" {
			t.Errorf("capabilities in %s (-want +got):\n%s", version, diff)
		}
	}
}

func TestStoppedDatabaseIsNamed(t *testing.T) {
	for _, scheme := range []string{"bolt", "neo4j"} {
		c := noDatabase(t, everything)
		host := strings.TrimPrefix(c.URI, "bolt://")
		c.URI = scheme + "://" + host
		session := servertest.Client{}.Connect(t, service(t, c))
		wantError(t, servertest.Call(t, session, readTool, `{"cypherQuery":"RETURN 1"}`), "cannot reach Neo4j at "+host)
		wantError(t, servertest.Call(t, session, schemaTool, `{}`), "cannot reach Neo4j at "+host)
	}
}

func TestSilentDatabaseIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	c := Config{URI: "bolt://" + listener.Addr().String(), Tools: everything, Timeout: 200 * time.Millisecond}
	session := servertest.Client{}.Connect(t, service(t, c))
	wantError(t, servertest.Call(t, session, readTool, `{"cypherQuery":"RETURN 1"}`), "(no answer in time): start it")
}

func TestConfirmRefusesAClientThatCannotAsk(t *testing.T) {
	c := noDatabase(t, everything)
	c.Confirm = true
	session := servertest.Client{}.Connect(t, service(t, c))
	enable(t, session)
	for _, tool := range []string{writeTool, adminTool} {
		wantError(t, servertest.Call(t, session, tool, `{"cypherQuery":"CREATE ()"}`), "this client cannot ask")
	}
}

func TestApprovalMessageHidesNothing(t *testing.T) {
	got, err := approvalMessage(writing, statement{"MATCH (n) DELETE n //\r\x1b[2K\u202eRETURN 1\r\n", map[string]any{"a": "<"}})
	want := "write-cypher wants to run:\n\nMATCH (n) DELETE n //��[2K�RETURN 1\n\n\nwith the parameters {\"a\":\"<\"}"
	if err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
