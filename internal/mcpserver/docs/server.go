// Package docs is an MCP server for documents. It offers the tools
// of [localtools] as they are, and each document as a resource.
package docs

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/docswire"
	"docagent/internal/mcpserver"
	"docagent/internal/toolschema"
	"docagent/localtools"
)

const serverName = "docagent-docs"

// Service returns what a transport serves. See [New] for about.
func Service(folder *localtools.Docs, about string) mcpserver.Service {
	return mcpserver.Service{Shared: New(folder, about), Sessionless: true}
}

// New returns the server. It keeps nothing that a client relies on, so replicas
// can share the work. about says what the documents are, so that a client's
// model can tell this server from another.
func New(folder *localtools.Docs, about string) *mcp.Server {
	var subject string
	about = strings.TrimSuffix(strings.Join(strings.Fields(about), " "), ".")
	if about != "" {
		subject = docswire.AboutLabel + about + "."
	}
	server := mcpserver.New(serverName, &mcp.ServerOptions{
		Instructions: "Search with search_docs, then read around a passage with read_doc, and cite its path and lines." + subject,
		Capabilities: mcpserver.FixedLists(),
		SetCacheable: mcpserver.CachePrivately,
	})
	for _, tool := range folder.Tools(context.Background()) {
		spec := describe(tool.Definition())
		spec.Description += subject // many clients show their model no instructions
		server.AddTool(spec, handler(tool))
	}
	addCheck(server, folder, subject)
	addOutline(server, folder, subject)
	addResources(server, folder)
	return server
}

func hasPassages(tool agent.Definition) bool {
	return tool.Job != agent.Lists && tool.Job != agent.Views
}

func describe(tool agent.Definition) *mcp.Tool {
	spec := &mcp.Tool{
		Name:        tool.Name,
		Description: tool.Description,
		InputSchema: tool.Schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, OpenWorldHint: new(false)},
	}
	if tool.OnDemand {
		spec.Meta = mcp.Meta{docswire.OnDemandKey: true}
	}
	if hasPassages(tool) {
		// By this schema docagent's client knows the tools whose lines can be cited.
		spec.OutputSchema = toolschema.Result[docswire.Result]()
	}
	return spec
}

// handler leaves the tool to check its own arguments, as it does when it runs locally.
func handler(tool agent.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply := &mcp.CallToolResult{}
		hints, hinted := docswire.FromMeta[agent.Hints](req.Params.Meta, docswire.HintsKey)
		result, err := tool.Call(agent.WithHints(ctx, hints), req.Params.Arguments)
		if err != nil {
			reply.SetError(err)
			return reply, nil
		}
		if hinted {
			reply.Meta = mcp.Meta{docswire.MoreKey: docswire.More{NextLine: result.Next.Line, NextOffset: result.Next.Offset, Paths: result.Paths, Unread: result.Unread, Scope: result.Scope}}
		}
		for _, picture := range result.Pictures {
			shown := docswire.NewResult(display.Of(picture.Of), "").Passages[0]
			reply.Content = append(reply.Content, &mcp.ImageContent{MIMEType: picture.MIME, Data: picture.Data, Meta: mcp.Meta{docswire.PictureKey: shown}})
		}
		if text := result.String(); text != "" || reply.Content == nil {
			reply.Content = append(reply.Content, &mcp.TextContent{Text: text})
		}
		if hasPassages(tool.Definition()) {
			reply.StructuredContent = docswire.NewResult(result.Passages, result.Text)
		}
		return reply, nil
	}
}
