package llmtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

var (
	toolName   = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	lookaround = regexp.MustCompile(`"pattern":\s*"[^"]*\(\?<?[=!]`)
)

// parse reads a request and holds it to the rules that all kinds of server share.
func parse(body []byte) (Request, error) {
	request := Request{Body: body}
	if err := decodeStrictly(body, &request); err != nil {
		return request, fmt.Errorf("a property is unsupported: %w", err)
	}
	if len(request.Messages) == 0 {
		return request, errors.New("'messages' : minimum number of items is 1")
	}
	return request, errors.Join(checkTools(request), checkImages(request), checkHistory(request.Messages))
}

func checkTools(request Request) error {
	if len(request.Tools) > 128 {
		return errors.New("'tools' : maximum number of items is 128")
	}
	for _, tool := range request.Tools {
		var schema struct {
			Type       string
			Properties map[string]json.RawMessage
			Required   []string
		}
		function := tool.Function
		if !toolName.MatchString(function.Name) {
			return fmt.Errorf("invalid tool name %q", function.Name)
		}
		if json.Unmarshal(function.Parameters, &schema) != nil || schema.Type != "object" ||
			schema.Required != nil && len(schema.Properties) == 0 || lookaround.Match(function.Parameters) {
			return fmt.Errorf("invalid JSON schema for tool %s", function.Name)
		}
	}
	return nil
}

// checkCalls fails a reply, as Groq does, if it passes null where the tool's schema has one type.
func checkCalls(request Request, reply Reply) Reply {
	for _, call := range reply.Calls {
		var arguments map[string]any
		var schema struct{ Properties map[string]struct{ Type any } }
		_ = json.Unmarshal(call.Arguments, &arguments) // a script may have broken them
		for _, tool := range request.Tools {
			if tool.Function.Name == call.Name {
				_ = json.Unmarshal(tool.Function.Parameters, &schema) // a property that is no object has no type
			}
		}
		for name, value := range arguments {
			if only, ok := schema.Properties[name].Type.(string); ok && value == nil {
				return Failure(http.StatusBadRequest, "tool_use_failed", fmt.Sprintf(
					"Tool call validation failed: parameters for tool %s did not match schema: errors: [`/%s`: expected %s, but got null]", call.Name, name, only))
			}
		}
	}
	return reply
}

// checkHistory wants each call answered once, in order, before anything else is said.
func checkHistory(messages []Message) error {
	var open []string
	for i, message := range messages {
		if message.Text() == "" && (message.Role != "assistant" || len(message.ToolCalls) == 0) {
			return fmt.Errorf("messages[%d] has no content", i)
		}
		if message.Role == "tool" {
			if len(open) == 0 || open[0] != message.ToolCallID {
				return fmt.Errorf("messages[%d] answers no call: Tools should have a name", i)
			}
			open = open[1:]
			continue
		}
		if len(open) > 0 {
			break
		}
		for _, call := range message.ToolCalls {
			if call.ID == "" || slices.Contains(open, call.ID) || call.Type != "function" ||
				call.Function.Name == "" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("messages[%d] has a malformed tool call", i)
			}
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the call %s has no result", open[0])
	}
	return nil
}
