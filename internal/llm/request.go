package llm

import (
	"cmp"
	"encoding/json"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"docagent/agent"
)

// chatRequest builds each message afresh, since Groq refuses any field that it does not know.
// It also returns the fields for which go-openai's types have no place.
func (c *Client) chatRequest(request agent.Request, q quirks) (openai.ChatCompletionRequest, []insertion) {
	chat := openai.ChatCompletionRequest{Model: c.config.Model}
	if q.OldCap {
		chat.MaxTokens = request.MaxTokens //nolint:staticcheck // deprecated, but some servers read no other
	}
	if !q.NoNewCap {
		chat.MaxCompletionTokens = request.MaxTokens
	}
	if !q.NoStreamOptions {
		chat.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if !q.NoEffort {
		chat.ReasoningEffort = c.config.ReasoningEffort
	}
	if q.NoEffortWithTools && len(request.Tools) > 0 {
		chat.ReasoningEffort = cmp.Or(chat.ReasoningEffort, openai.ReasoningEffortNone)
	}
	if temperature := c.config.Temperature; temperature != nil {
		chat.Temperature = max(*temperature, 1e-8) // go-openai leaves 0 out
	}

	var insertions []insertion
	for i, message := range request.Messages {
		if q.NoUserAfterTool && message.Role == agent.RoleUser && i > 0 && request.Messages[i-1].Role == agent.RoleTool {
			chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: agent.RoleAssistant, Content: "I have read the results."})
		}
		sent := openai.ChatCompletionMessage{Role: message.Role, Content: message.Content, ToolCallID: message.CallID}
		if message.Picture != nil {
			sent.Content, sent.MultiContent = "", partsOf(message)
		}
		for _, call := range message.Calls {
			sent.ToolCalls = append(sent.ToolCalls, openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
			})
		}
		if len(message.Calls) > 0 {
			insertions = append(insertions, c.sentBack(message, q)...)
		}
		chat.Messages = append(chat.Messages, sent)
	}
	for _, tool := range request.Tools {
		if !q.NullTypes {
			tool.Schema = withoutNull(tool.Schema)
		}
		chat.Tools = append(chat.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema},
		})
	}
	if !slices.ContainsFunc(insertions, func(i insertion) bool { return i.value != nil }) {
		insertions = nil
	}
	return chat, insertions
}

// sentBack returns the reasoning and the signatures that go with a message's
// calls. Those of another model would mean nothing to this one.
func (c *Client) sentBack(message agent.Message, q quirks) []insertion {
	thought := message.Thought
	foreign := thought.Model != "" && thought.Model != c.config.Model
	if foreign || q.NoThoughts {
		thought = agent.Thought{}
	}
	reasoning := insertion{before: `"tool_calls":[`, name: thought.Field, value: thought.Details}
	if q.AlwaysThoughts {
		reasoning.name, reasoning.value = fieldReasoningContent, nil
	}
	if reasoning.name != "" && reasoning.value == nil {
		reasoning.value, _ = json.Marshal(thought.Text) // a string always encodes
	}

	insertions := []insertion{reasoning}
	for i, call := range message.Calls {
		signature := insertion{before: `"type":"function"`, name: "extra_content"}
		if call.Extra != nil && !foreign {
			signature.value = call.Extra
		} else if q.AlwaysSignatures && i == 0 {
			signature.value = json.RawMessage(anySignature)
		}
		insertions = append(insertions, signature)
	}
	return insertions
}
