package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxListItems ends a list whose pages would go on for ever.
const maxListItems = 1_000_000

type toolCache struct {
	mu    sync.Mutex
	list  []*mcp.Tool
	known bool
	stale atomic.Bool
}

// Tools returns the server's tools. The list is kept until it may have
// changed, and must not be modified.
func (s *Server) Tools(ctx context.Context) ([]*mcp.Tool, error) {
	if _, err := s.connected(ctx); err != nil { // a restart may have changed the list
		return nil, err
	}
	s.tools.mu.Lock()
	defer s.tools.mu.Unlock()
	if !s.tools.stale.Swap(false) && s.tools.known {
		return s.tools.list, nil
	}
	tools, err := list(ctx, s, func(r *request, cursor string) ([]*mcp.Tool, string, error) {
		page, err := r.session.ListTools(r.ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Tools, page.NextCursor, nil
	})
	s.tools.list, s.tools.known = tools, err == nil
	return tools, err
}

// Call runs a tool. A call that may have run is never repeated.
// A tool's own failure is a result, with IsError set.
func (s *Server) Call(ctx context.Context, name string, arguments json.RawMessage) (*mcp.CallToolResult, error) {
	return s.call(ctx, name, arguments, nil)
}

func (s *Server) call(ctx context.Context, name string, arguments json.RawMessage, meta mcp.Meta) (*mcp.CallToolResult, error) {
	return do(ctx, s, ifNeverRan, func(r *request) (*mcp.CallToolResult, error) {
		params := &mcp.CallToolParams{Name: name, Meta: maps.Clone(meta)}
		params.SetProgressToken(r.token)
		if len(arguments) > 0 {
			params.Arguments = arguments
		}
		result, err := r.session.CallTool(r.ctx, params)
		if failure := r.inputFailure(); err == nil && result.IsError && failure != nil {
			return nil, failure // which says more than the server's report of it
		}
		return result, err
	})
}

// Resources returns the server's fixed resources.
func (s *Server) Resources(ctx context.Context) ([]*mcp.Resource, error) {
	return list(ctx, s, func(r *request, cursor string) ([]*mcp.Resource, string, error) {
		page, err := r.session.ListResources(r.ctx, &mcp.ListResourcesParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Resources, page.NextCursor, nil
	})
}

// Templates returns the server's resource templates.
func (s *Server) Templates(ctx context.Context) ([]*mcp.ResourceTemplate, error) {
	return list(ctx, s, func(r *request, cursor string) ([]*mcp.ResourceTemplate, string, error) {
		page, err := r.session.ListResourceTemplates(r.ctx, &mcp.ListResourceTemplatesParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.ResourceTemplates, page.NextCursor, nil
	})
}

// Read returns a resource's contents.
func (s *Server) Read(ctx context.Context, uri string) ([]*mcp.ResourceContents, error) {
	result, err := do(ctx, s, always, func(r *request) (*mcp.ReadResourceResult, error) {
		return r.session.ReadResource(r.ctx, &mcp.ReadResourceParams{URI: uri})
	})
	if err != nil {
		return nil, err
	}
	return appendPresent(nil, result.Contents), nil
}

// Prompts returns the server's prompts.
func (s *Server) Prompts(ctx context.Context) ([]*mcp.Prompt, error) {
	return list(ctx, s, func(r *request, cursor string) ([]*mcp.Prompt, string, error) {
		page, err := r.session.ListPrompts(r.ctx, &mcp.ListPromptsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		for _, prompt := range appendPresent(nil, page.Prompts) {
			prompt.Arguments = appendPresent(nil, prompt.Arguments)
		}
		return page.Prompts, page.NextCursor, nil
	})
}

// Prompt returns a prompt's messages.
func (s *Server) Prompt(ctx context.Context, name string, arguments map[string]string) ([]Message, error) {
	result, err := do(ctx, s, always, func(r *request) (*mcp.GetPromptResult, error) {
		return r.session.GetPrompt(r.ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
	})
	if err != nil {
		return nil, err
	}
	var messages []Message
	for _, message := range appendPresent(nil, result.Messages) {
		messages = append(messages, newMessage(message.Role, message.Content))
	}
	return messages, nil
}

// list gathers every page. A server without the method has an empty list.
func list[T any](ctx context.Context, s *Server, fetch func(r *request, cursor string) ([]*T, string, error)) ([]*T, error) {
	return do(ctx, s, always, func(r *request) ([]*T, error) {
		var all []*T
		seen := map[string]bool{}
		for cursor := ""; ; {
			page, next, err := fetch(r, cursor)
			if reply := serverReply(err); reply != nil && reply.Code == jsonrpc.CodeMethodNotFound {
				return nil, nil
			}
			all = appendPresent(all, page)
			if err != nil || next == "" {
				return all, err
			}
			if seen[next] || len(all)+len(seen) > maxListItems {
				return nil, &jsonrpc.Error{Message: fmt.Sprintf("its list goes round in circles, or has more than %d entries", maxListItems)}
			}
			cursor, seen[next] = next, true
		}
	})
}

// appendPresent leaves out the nulls that a careless server puts in its arrays.
func appendPresent[T any](to, items []*T) []*T {
	for _, item := range items {
		if item != nil {
			to = append(to, item)
		}
	}
	return to
}
