package mcpserver_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

func TestQuickToolsAnswerAsTheSDKDoes(t *testing.T) {
	var quickly atomic.Bool
	var echo mcp.ToolHandler = func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		quickly.Store(req.Session == nil)
		arguments := string(req.Params.Arguments)
		if strings.Contains(arguments, "panic") {
			panic("secret cause")
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: arguments}}, IsError: strings.Contains(arguments, "fail")}, nil
	}
	listen := func(quick map[string]mcp.ToolHandler) string {
		server := mcpserver.New("test", nil)
		server.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(`{"type":"object"}`)}, echo)
		service := mcpserver.Service{Shared: server, Sessionless: true, Quick: mcpserver.QuickTools{Server: "test", Handlers: quick}}
		return servertest.Listen(t, service, mcpserver.HTTPOptions{})
	}
	sdk, quick := listen(nil), listen(map[string]mcp.ToolHandler{"echo": echo})

	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"a":"<é>"},` + currentMeta + `}}`
	for _, test := range []struct {
		name, old, new string // the change to call
		header         string
		quickly        bool
	}{
		{name: "a call", quickly: true},
		{name: "a string as id", old: `"id":1`, new: `"id":"a\"b"`, quickly: true},
		{name: "a null argument", old: `"<é>"`, new: `null`, quickly: true},
		{name: "a large integer", old: `"<é>"`, new: `9007199254740993`, quickly: true},
		{name: "a tool's error", old: "<é>", new: "fail", quickly: true},
		{name: "a panic", old: "<é>", new: "panic", quickly: true},
		{name: "the legacy era", old: "," + currentMeta, header: "Mcp-Protocol-Version: " + servertest.Legacy, quickly: true},
		{name: "an unknown legacy version", old: "," + currentMeta, header: "Mcp-Protocol-Version: 2020-01-01"},
		{name: "no version in the body", old: "," + currentMeta},
		{name: "a legacy version in the header", header: "Mcp-Protocol-Version: " + servertest.Legacy},
		{name: "another tool in the header", header: "Mcp-Name: other"},
		{name: "long arguments", old: "<é>", new: strings.Repeat("x", 100_000)},
		{name: "no id", old: `"id":1,`},
		{name: "not JSON", old: "}}"},
		{name: "null params", old: `"params":`, new: `"params":null,"other":`},
		{name: "another tool in the body", old: `"echo"`, new: `"other"`},
		{name: "another method in the body", old: "tools/call", new: "prompts/get"},
		{name: "another version in the body", old: servertest.Current, new: servertest.Legacy},
		{name: "no capabilities", old: "clientCapabilities", new: "other"},
		{name: "another method in the header", header: "Mcp-Method: tools/list"},
		{name: "a later version", header: "Mcp-Protocol-Version: 2099-01-01"},
		{name: "a form", header: "Content-Type: text/plain"},
		{name: "no stream accepted", header: "Accept: application/json"},
	} {
		t.Run(test.name, func(t *testing.T) {
			headers := []string{"Mcp-Protocol-Version: " + servertest.Current, "Mcp-Method: tools/call", "Mcp-Name: echo"}
			if test.header != "" {
				headers = append(headers, test.header)
			}
			outcome := func(url string) []any {
				quickly.Store(false)
				status, text := send(t, http.MethodPost, url, strings.Replace(call, test.old, test.new, 1), headers...)
				var reply any = text
				_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "event: message\ndata: ")), &reply) // some refusals are plain text
				return []any{status, reply}
			}
			if diff := cmp.Diff(outcome(sdk), outcome(quick)); diff != "" {
				t.Errorf("(-SDK +quick):\n%s", diff)
			}
			if quickly.Load() != test.quickly {
				t.Errorf("answered without the SDK: %v, want %v", quickly.Load(), test.quickly)
			}
		})
	}
}
