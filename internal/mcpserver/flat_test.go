package mcpserver

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestFlatResultsMatchTheSDKOnTheWire(t *testing.T) {
	text := []mcp.Content{&mcp.TextContent{Text: "<a>\n\"é\""}}
	for _, test := range []struct {
		request mcp.Request
		result  mcp.Result
	}{
		{&mcp.CallToolRequest{}, &mcp.CallToolResult{Content: text, StructuredContent: json.RawMessage(`{"n":1}`), Meta: mcp.Meta{"k": "v"}}},
		{&mcp.CallToolRequest{}, &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{}}, IsError: true}},
		{&mcp.CallToolRequest{}, &mcp.CallToolResult{Content: append(text, text...)}},
		{&mcp.CallToolRequest{}, &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Annotations: &mcp.Annotations{Priority: 1}}}}},
		{&mcp.ReadResourceRequest{}, &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "a:b", MIMEType: "text/plain"}}, Cacheable: mcp.Cacheable{CacheScope: "private"}}},
		{&mcp.ReadResourceRequest{}, &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "a:b", Blob: []byte{1}}}}},
	} {
		flat, err := flatten(func(context.Context, string, mcp.Request) (mcp.Result, error) { return test.result, nil })(t.Context(), "", test.request)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(onTheWire(t, test.result), onTheWire(t, flat)); diff != "" {
			t.Errorf("(-SDK +flat):\n%s", diff)
		}
	}
}

func onTheWire(t *testing.T, result mcp.Result) (decoded any) {
	t.Helper()
	data, err := json.Marshal(result)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}
