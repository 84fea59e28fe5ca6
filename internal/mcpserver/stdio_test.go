package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

const (
	initialize  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{"sampling":{}},"clientInfo":{"name":"t","version":"0"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	currentMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	newsURI     = "test://news"
)

func callLine(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool)
}

func addTool(server *mcp.Server, name string, run func(context.Context) string) {
	mcp.AddTool(server, &mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx)}}}, nil, nil
	})
}

// shared returns a service with a tool for each thing that a transport must cope with.
func shared() mcpserver.Service {
	server := mcpserver.New("test", &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	server.AddResource(&mcp.Resource{URI: newsURI, Name: "news"}, nil)
	var count atomic.Int64
	addTool(server, "add", func(context.Context) string {
		time.Sleep(10 * time.Millisecond)
		return fmt.Sprint("added ", count.Add(1))
	})
	addTool(server, "count", func(context.Context) string { return fmt.Sprint("count ", count.Load()) })
	addTool(server, "panic", func(context.Context) string { panic("secret cause") })
	mcp.AddTool(server, &mcp.Tool{Name: "sample"}, func(_ context.Context, req *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
		if answer, ok := req.Params.InputResponses["word"].(*mcp.CreateMessageWithToolsResult); ok {
			return &mcp.CallToolResult{Content: answer.Content}, nil, nil
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"word": &mcp.CreateMessageParams{MaxTokens: 1}}}, nil, nil
	})
	return mcpserver.Service{Shared: server}
}

// perSession returns a service whose "enable" gives its caller the tool "hidden".
func perSession() mcpserver.Service {
	return mcpserver.Service{PerSession: func() *mcp.Server {
		server := mcpserver.New("test", &mcp.ServerOptions{SupportedProtocolVersions: mcpserver.LegacyVersions()})
		addTool(server, "enable", func(context.Context) string {
			addTool(server, "hidden", func(context.Context) string { return "found" })
			return "enabled"
		})
		return server
	}}
}

func TestPipedLines(t *testing.T) {
	for _, test := range []struct {
		name  string
		input []string
		want  []string // a part of each line of output
	}{
		{"no input", nil, nil},
		{"no handshake", []string{callLine(1, "add")}, []string{"added 1"}},
		{"handshake alone", []string{initialize}, []string{`"protocolVersion":"2024-11-05"`}},
		{"ping, then a call", []string{`{"jsonrpc":"2.0","id":"a","method":"ping"}`, callLine(1, "count")}, []string{`"id":"a","result":{}`, "count 0"}},
		{"current era", []string{`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + currentMeta + `}}`}, []string{`"resultType":"complete"`}},
		{"in order", []string{callLine(1, "add"), callLine(2, "count")}, []string{"added 1", "count 1"}},
		{"in order after a handshake", []string{initialize, initialized, callLine(1, "add"), callLine(2, "count")}, []string{"serverInfo", "added 1", "count 1"}},
		{"one id throughout", []string{callLine(1, "add"), callLine(1, "add")}, []string{"added 1", "added 2"}},
		{"as Windows pipes it", []string{"\ufeff" + callLine(1, "count") + " \r", "\r", ""}, []string{"count 0"}},
		{"not JSON", []string{callLine(1, "add"), "hello", callLine(2, "count")}, []string{"added 1", `"id":null,"error":{"code":-32700`, "count 1"}},
		{"no version", []string{`{"id":7,"method":"ping"}`}, []string{`"id":7,"error":{"code":-32600`}},
		{"no method", []string{`{"jsonrpc":"2.0","id":7}`}, []string{`"id":7,"error":{"code":-32600`}},
		{"a batch", []string{"[" + callLine(1, "count") + "]"}, []string{"-32600"}},
		{"too long", []string{strings.Repeat("x", 5<<20), callLine(1, "count")}, []string{"longer than 4 MiB", "count 0"}},
		{"a panic", []string{callLine(1, "panic"), callLine(2, "count")}, []string{"internal error in tools/call", "count 0"}},
		{"a question left unanswered", []string{initialize, initialized, callLine(1, "sample"), callLine(2, "count")}, []string{"serverInfo", "sampling/createMessage", "input ended", "count 0"}},
		{
			"a listener",
			[]string{
				`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + currentMeta + `}}`,
				`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + currentMeta + `}}`,
				`{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{` + currentMeta + `}}`,
			},
			[]string{"acknowledged", "belongs to a request in progress", `"tools":[`},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := servertest.Pipe(t, shared(), test.input...)
			if len(got) != len(test.want) {
				t.Fatalf("got %d lines, want %d: %q", len(got), len(test.want), got)
			}
			for i, want := range test.want {
				if !strings.Contains(got[i], want) {
					t.Errorf("line %d is %s, want %s in it", i+1, got[i], want)
				}
			}
		})
	}
}

func TestLongScriptIsAnsweredInOrder(t *testing.T) {
	var input []string
	for id := range 500 {
		input = append(input, callLine(id, "count"))
	}
	got := servertest.Pipe(t, shared(), input...)
	if len(got) != len(input) {
		t.Fatalf("got %d replies to %d calls", len(got), len(input))
	}
	for id, reply := range got {
		if !strings.Contains(reply, fmt.Sprintf(`"id":%d,"result"`, id)) {
			t.Fatalf("reply %d is %s", id, reply)
		}
	}
}

func TestPipedToolChangeIsAnnounced(t *testing.T) {
	got := strings.Join(servertest.Pipe(t, perSession(), callLine(1, "enable"), callLine(2, "hidden")), "\n")
	for _, want := range []string{"enabled", "found", "notifications/tools/list_changed"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestExitIsAtOnceIfNoToolChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := mcpserver.Service{PerSession: func() *mcp.Server { return shared().Shared }}
		start := time.Now()
		servertest.Pipe(t, service, callLine(1, "count"))
		if waited := time.Since(start); waited > 0 {
			t.Errorf("waited %v on the test's clock", waited)
		}
	})
}

func TestStdioClientsCallsRunTogether(t *testing.T) {
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		service := shared()
		var arrived, callers sync.WaitGroup
		arrived.Add(8)
		addTool(service.Shared, "meet", func(context.Context) string { arrived.Done(); arrived.Wait(); return "met" })
		session := servertest.Client{Version: version}.Connect(t, service)
		for range 8 {
			callers.Go(func() {
				if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "meet"}); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
	}
}

func TestCancellationOvertakesAScript(t *testing.T) {
	service := shared()
	addTool(service.Shared, "wait", func(ctx context.Context) string { <-ctx.Done(); return "too late" })
	got := servertest.Pipe(t, service, callLine(1, "wait"), callLine(2, "count"),
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	if len(got) != 1 || !strings.Contains(got[0], "count 0") {
		t.Errorf("got %q, want the second reply alone", got)
	}
}

// Whatever comes in, the server ends, prints only JSON-RPC, and still answers
// the line that follows.
func FuzzStdio(f *testing.F) {
	for _, seed := range []string{
		"", "{", "null", "[]", "\x00\xff", initialize + "\n" + callLine(1, "sample"), callLine(1, "panic"),
		initialize + "\n" + batchOf(callLine(1, "add"), "7", cancelLine(1)),
		`{"jsonrpc":"2.0","id":1,"result":{}}`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`,
		`{"jsonrpc":"2.0","id":"handshake","method":"tools/call","params":null}`,
		`{"jsonrpc":"2.0","id":1,"method":"notifications/cancelled","params":{"requestId":1}}`,
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{},` + currentMeta + `}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := servertest.Pipe(t, shared(), input, `{"jsonrpc":"2.0","id":"the end","method":"ping"}`)
		for _, line := range got {
			if !strings.HasPrefix(line, "[") {
				line = batchOf(line)
			}
			var messages []struct{ JSONRPC string }
			if err := json.Unmarshal([]byte(line), &messages); err != nil || messages[0].JSONRPC != "2.0" {
				t.Errorf("printed %q: %v", line, err)
			}
		}
		if !strings.Contains(strings.Join(got, "\n"), `"id":"the end","result":{}`) {
			t.Errorf("the last line went unanswered: %q", got)
		}
	})
}
