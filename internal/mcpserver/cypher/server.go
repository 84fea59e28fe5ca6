// Package cypher is an MCP server for a Neo4j database. The database itself
// classifies each statement, so that a tool can do only what its name says.
package cypher

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/remedy"
)

// Config says which database to serve, and what clients may do to it.
type Config struct {
	URI, Username, Password string
	// Database is empty for the user's home database.
	Database string
	Tools    Toolset
	// Confirm has a person approve every write and admin statement.
	Confirm bool
	// LoadCSV lets the write and admin tools open files and URLs.
	LoadCSV bool
	// Timeout bounds one statement.
	Timeout time.Duration
	// Explain words the errors that clients get.
	Explain remedy.Explainer
}

// A Server holds what all sessions share.
type Server struct {
	db        *database
	policy    policy
	confirm   bool
	explainer remedy.Explainer
}

// New checks the settings. It needs no running database.
func New(c Config) (*Server, error) {
	db, err := openDatabase(c)
	if err != nil {
		return nil, err
	}
	return &Server{db, policy{c.Tools, c.LoadCSV}, c.Confirm, c.Explain}, nil
}

// Close drops the connections.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return s.db.driver.Close(ctx)
}

// Service returns what a transport serves. The admin tool appears in one
// session only, so offering it takes a server for each.
func (s *Server) Service() mcpserver.Service {
	options := &mcp.ServerOptions{Capabilities: mcpserver.FixedLists()}
	if !s.policy.tools.Admin {
		return mcpserver.Service{Shared: s.build(options)}
	}
	options.Capabilities.Tools.ListChanged = true
	options.SupportedProtocolVersions = mcpserver.LegacyVersions()
	return mcpserver.Service{PerSession: func() *mcp.Server { return s.build(options) }}
}

func (s *Server) build(opts *mcp.ServerOptions) *mcp.Server {
	server := mcpserver.New("docagent-cypher", opts)
	if s.policy.tools.Read {
		server.AddTool(&mcp.Tool{
			Name:        schemaTool,
			Description: "Describe the Neo4j graph: labels, relationships, properties, indexes and constraints. Call it before writing Cypher.",
			InputSchema: json.RawMessage(`{"type": "object", "properties": {}}`),
			Annotations: annotations(reading),
		}, s.getSchema)
		s.addStatementTool(server, reading, "Run a Cypher query that only reads the Neo4j graph, and get its rows as JSON.")
	}
	if s.policy.tools.Write {
		s.addStatementTool(server, writing, "Run a Cypher statement that creates, changes or deletes nodes and relationships, and get its counters and rows.")
	}
	if s.policy.tools.Admin {
		server.AddTool(&mcp.Tool{
			Name:        enableTool,
			Description: "Switch on " + adminTool + " for this session. It manages indexes, constraints, users and databases.",
			InputSchema: json.RawMessage(`{"type": "object", "properties": {"permission": {"type": "string", "enum": ["write"]}}, "required": ["permission"]}`),
			Annotations: annotations(administering),
		}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.reply(s.enableAdmin(server, req.Params.Arguments))
		})
	}
	return server
}

func annotations(a access) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{
		ReadOnlyHint:    a == reading,
		IdempotentHint:  a == reading,
		DestructiveHint: new(a != reading),
		OpenWorldHint:   new(false),
	}
}

func (s *Server) addStatementTool(server *mcp.Server, a access, description string) {
	tool := &mcp.Tool{Name: a.tool(), Description: description, InputSchema: json.RawMessage(statementSchema), Annotations: annotations(a)}
	server.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		st, err := parseStatement(req.Params.Arguments)
		if err != nil {
			return s.reply("", err)
		}
		if s.confirm && a != reading {
			question, err := s.seekApproval(ctx, req, a, st)
			if err != nil {
				return s.reply("", err)
			}
			if question != nil {
				return question, nil
			}
		}
		res, err := s.run(ctx, a, st)
		if err != nil {
			return s.reply("", err)
		}
		var text jsonBuffer
		err = text.encode(res)
		return s.reply(text.String(), err)
	})
}

func (s *Server) getSchema(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return s.reply(s.db.schema(ctx))
}

func (s *Server) enableAdmin(server *mcp.Server, arguments json.RawMessage) (string, error) {
	var request struct {
		Permission string `json:"permission"`
	}
	if json.Unmarshal(arguments, &request) != nil || request.Permission != "write" {
		return "", errors.New(`pass {"permission": "write"} to switch on ` + adminTool)
	}
	s.addStatementTool(server, administering, "Run a Cypher statement that administers Neo4j: indexes, constraints, users, databases, transactions, any procedure.")
	server.RemoveTools(enableTool)
	// Some clients ignore list_changed, so the text names the tool.
	return adminTool + " is now available in this session. It takes cypherQuery and, optionally, params.", nil
}

// reply hands a failure to the model as the tool's result, where it can act on it.
func (s *Server) reply(text string, err error) (*mcp.CallToolResult, error) {
	if err != nil {
		text = s.explainer.Explain(err)
	}
	return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
}
