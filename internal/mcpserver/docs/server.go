// Package docs is an MCP server for a folder of documents. It offers the tools
// of [localtools] as they are, and each document as a resource.
package docs

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
	"docagent/internal/mcpserver"
	"docagent/localtools"
)

// resultSchema describes [agent.Result]. By it docagent's client knows tools
// whose lines can be cited.
const resultSchema = `{"type":"object","required":["passages"],"properties":{
	"passages":{"type":"array","items":{"type":"object","required":["path","start_line","end_line","text"],"properties":{
		"path":{"type":"string"},
		"start_line":{"type":"integer"},
		"end_line":{"type":"integer"},
		"offset":{"type":"integer","description":"Bytes into start_line, if that line is too long for one passage"},
		"page":{"type":"integer"},
		"heading":{"type":"string"},
		"score":{"type":"number"},
		"text":{"type":"string"},
		"twins":{"type":"array","items":{"type":"string"},"description":"Other documents with nearly the same text"}}}},
	"text":{"type":"string","description":"What was left out, and how to get it"}}}`

// New returns the server for a folder. It keeps nothing that a client relies
// on, so replicas can share the work.
func New(folder *localtools.Docs) *mcp.Server {
	server := mcpserver.New("docagent-docs", &mcp.ServerOptions{
		Capabilities: mcpserver.FixedLists(),
		SetCacheable: mcpserver.CachePrivately,
	})
	for _, tool := range folder.Tools() {
		addTool(server, tool)
	}
	addResources(server, folder)
	return server
}

func addTool(server *mcp.Server, tool agent.Tool) {
	definition := tool.Definition()
	spec := &mcp.Tool{
		Name:        definition.Name,
		Description: definition.Description,
		InputSchema: definition.Schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: definition.ReadOnly, OpenWorldHint: new(false)},
	}
	hasPassages := definition.Name != agent.ListTool
	if hasPassages {
		spec.OutputSchema = json.RawMessage(resultSchema)
	}
	// The tool checks its own arguments, as it does when it runs locally.
	server.AddTool(spec, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply := &mcp.CallToolResult{}
		result, err := tool.Call(ctx, req.Params.Arguments)
		if err != nil {
			reply.SetError(err)
			return reply, nil
		}
		reply.Content = []mcp.Content{&mcp.TextContent{Text: result.String()}}
		if hasPassages {
			if result.Passages == nil {
				result.Passages = []agent.Passage{} // the schema allows no null
			}
			reply.StructuredContent = result
		}
		return reply, nil
	})
}
