package cypher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

const approvalKey = "approve"

// The default is no, so that a client which fills forms in by itself approves nothing.
const approvalSchema = `{
	"type": "object",
	"properties": {"approve": {"type": "boolean", "title": "Run this statement", "default": false}}
}`

// seekApproval returns the question to put to the person. The SDK then calls
// the tool again with the answer, and after a yes both results are nil.
func (s *Server) seekApproval(ctx context.Context, req *mcp.CallToolRequest, a access, st statement) (*mcp.CallToolResult, error) {
	if !canAsk(req.ClientCapabilities()) {
		return nil, errors.New("this server has a person approve each change, and this client cannot ask: use one that supports elicitation")
	}
	if answer, ok := req.Params.InputResponses[approvalKey].(*mcp.ElicitResult); ok {
		if answer.Action != "accept" || answer.Content[approvalKey] != true {
			return nil, errors.New("the person did not approve the statement, so it was not run: do not try it again unless they ask")
		}
		return nil, nil
	}

	// Nobody should be asked about a statement that would be refused anyway.
	err := s.db.transact(ctx, a, func(ctx context.Context, tx neo4j.ExplicitTransaction) error {
		_, err := s.vet(ctx, tx, a, st)
		return err
	})
	if err != nil {
		return nil, err
	}
	message, err := approvalMessage(a, st)
	if err != nil {
		return nil, err
	}
	question := &mcp.ElicitParams{Message: message, RequestedSchema: json.RawMessage(approvalSchema)}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{approvalKey: question}}, nil
}

func canAsk(client *mcp.ClientCapabilities) bool {
	if client == nil || client.Elicitation == nil {
		return false
	}
	// Clients from before URL elicitation name no mode, and mean forms.
	return client.Elicitation.Form != nil || client.Elicitation.URL == nil
}

// approvalMessage shows all of the statement, with a visible stand-in for any
// character that could hide a part of it.
func approvalMessage(a access, st statement) (string, error) {
	var message jsonBuffer
	fmt.Fprintf(&message, "%s wants to run:\n\n%s", a.tool(), strings.ReplaceAll(st.Query, "\r\n", "\n"))
	if len(st.Params) > 0 {
		message.WriteString("\n\nwith the parameters ")
		if err := message.encode(st.Params); err != nil {
			return "", err
		}
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, message.String()), nil
}
