// Package users is an MCP server for a directory of people, kept in a JSON
// file. It asks the client's model, by sampling, for details that it lacks.
package users

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
)

// New returns the server for a store.
func New(store *Store) *mcp.Server {
	server := mcpserver.New("docagent-users", &mcp.ServerOptions{
		Capabilities: mcpserver.FixedLists(),
		SetCacheable: mcpserver.CachePrivately,
	})
	h := handlers{store}

	mcp.AddTool(server, creator("create-user", "Add a user with a given name and email."), h.createUser)
	mcp.AddTool(server, creator("create-user-from-name", "Invent contact details for a name. If an email is given, use create-user."), h.createFromName)
	random := creator("create-random-user", "Invent a random person. It takes no arguments: for a given person, use create-user.")
	random.InputSchema = json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`)
	mcp.AddTool(server, random, h.createRandom)

	server.AddResource(&mcp.Resource{URI: "users:/all", Name: "users", Description: "Every user, as a JSON array.", MIMEType: "application/json"}, h.readAll)
	server.AddResource(&mcp.Resource{URI: "users://all", Name: "all-users", Description: "The same as users:/all.", MIMEType: "application/json"}, h.readAll)
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "users://{userId}/profile", Name: "user-profile", Description: "One user, by id.", MIMEType: "application/json"}, h.readProfile)

	server.AddPrompt(&mcp.Prompt{
		Name:        "generate-fake-user",
		Description: "Make up a user's details from a name.",
		Arguments:   []*mcp.PromptArgument{{Name: "name", Description: "the user's full name", Required: true}},
	}, fakeUserPrompt)
	return server
}

// creator describes a tool that only ever adds a user.
func creator(name, description string) *mcp.Tool {
	return &mcp.Tool{
		Name:        name,
		Description: description,
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
}

type handlers struct{ store *Store }

type createArguments struct {
	Name    string `json:"name" jsonschema:"full name"`
	Email   string `json:"email" jsonschema:"email address"`
	Address string `json:"address,omitempty" jsonschema:"street address, if known"`
	Phone   string `json:"phone,omitempty" jsonschema:"phone number, if known"`
}

type nameArgument struct {
	Name string `json:"name" jsonschema:"full name"`
}

func (h handlers) createUser(ctx context.Context, _ *mcp.CallToolRequest, in createArguments) (*mcp.CallToolResult, User, error) {
	return h.create(ctx, Details(in))
}

func (h handlers) createFromName(ctx context.Context, req *mcp.CallToolRequest, in nameArgument) (*mcp.CallToolResult, User, error) {
	name := strings.TrimSpace(in.Name)
	if err := checkName(name); err != nil {
		return nil, User{}, err
	}
	return h.invent(ctx, req, name)
}

func (h handlers) createRandom(ctx context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, User, error) {
	return h.invent(ctx, req, "")
}

// invent runs twice for each call: to ask the client's model, and then with
// its answer. Only the second run writes.
func (h handlers) invent(ctx context.Context, req *mcp.CallToolRequest, name string) (*mcp.CallToolResult, User, error) {
	const key = "details"
	if answer, ok := req.Params.InputResponses[key]; ok {
		details, err := inventedDetails(answer, name)
		if err != nil {
			return nil, User{}, fmt.Errorf("the model's answer is of no use, as %w; nothing was stored, so try again or call create-user with the details", err)
		}
		return h.create(ctx, details)
	}
	if client := req.ClientCapabilities(); client == nil || client.Sampling == nil {
		return nil, User{}, errors.New("this client does not offer sampling, so there is no model to make up the details; call create-user with a name and an email")
	}
	if err := h.store.Check(); err != nil { // before a model call is spent
		return nil, User{}, err
	}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{key: samplingRequest(name)}}, User{}, nil
}

func (h handlers) create(ctx context.Context, details Details) (*mcp.CallToolResult, User, error) {
	user, err := h.store.Create(ctx, details)
	if err != nil {
		return nil, User{}, err
	}
	known := slices.DeleteFunc([]string{user.Name, user.Email, user.Address, user.Phone}, func(s string) bool { return s == "" })
	text := fmt.Sprintf("Created user %d: %s", user.ID, strings.Join(known, "; "))
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, user, nil
}

func (h handlers) readAll(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return mcpserver.TextResource(h.store.All())
}

func (h handlers) readProfile(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	id, err := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(req.Params.URI, "users://"), "/profile"))
	if err != nil {
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	}
	user, err := h.store.Find(id)
	if err == nil && user == "" {
		return nil, mcpserver.NoSuchResource(req.Params.URI, fmt.Sprintf("no user has the id %q; users:/all lists them", id))
	}
	return mcpserver.TextResource(user, err)
}

func fakeUserPrompt(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	name := strings.TrimSpace(req.Params.Arguments["name"])
	if err := checkName(name); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: inventionPrompt(name)}}}}, nil
}
