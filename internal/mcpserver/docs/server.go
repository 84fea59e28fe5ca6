// Package docs is an MCP server for a folder of documents. It offers the tools
// of [localtools] as they are, and each document as a resource.
package docs

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
	"docagent/internal/mcpserver"
	"docagent/internal/passage"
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
		"parents":{"type":"array","items":{"type":"string"},"description":"The headings above heading"},
		"header":{"type":"array","items":{"type":"object","properties":{"line":{"type":"integer"},"text":{"type":"string"}}},
			"description":"The caption and column names of the table that text begins in"},
		"differs_from":{"type":"string","description":"A better hit with the same text but for these lines"},
		"twins":{"type":"array","items":{"type":"string"},"description":"Other documents that say the same"}}}},
	"text":{"type":"string","description":"What was left out, and how to get it"}}}`

const serverName = "docagent-docs"

// Service returns what a transport serves for a folder.
func Service(folder *localtools.Docs) mcpserver.Service {
	return mcpserver.Service{Shared: New(folder), Sessionless: true}
}

// New returns the server for a folder. It keeps nothing that a client relies
// on, so replicas can share the work.
func New(folder *localtools.Docs) *mcp.Server {
	server := mcpserver.New(serverName, &mcp.ServerOptions{
		Capabilities: mcpserver.FixedLists(),
		SetCacheable: mcpserver.CachePrivately,
	})
	for _, tool := range folder.Tools() {
		server.AddTool(describe(tool.Definition()), handler(tool))
	}
	addResources(server, folder)
	return server
}

func hasPassages(tool agent.Definition) bool { return tool.Name != agent.ListTool }

func describe(tool agent.Definition) *mcp.Tool {
	spec := &mcp.Tool{
		Name:        tool.Name,
		Description: tool.Description,
		InputSchema: tool.Schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, OpenWorldHint: new(false)},
	}
	if hasPassages(tool) {
		spec.OutputSchema = json.RawMessage(resultSchema)
	}
	return spec
}

// handler leaves the tool to check its own arguments, as it does when it runs locally.
func handler(tool agent.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply := &mcp.CallToolResult{}
		result, err := tool.Call(ctx, req.Params.Arguments)
		if err != nil {
			reply.SetError(err)
			return reply, nil
		}
		reply.Content = []mcp.Content{&mcp.TextContent{Text: result.String()}}
		if hasPassages(tool.Definition()) {
			if result.Passages == nil {
				result.Passages = []passage.Passage{} // the schema allows no null
			}
			reply.StructuredContent = result
		}
		return reply, nil
	}
}
