package agent

import (
	"context"
	"encoding/json"
)

// A Model replies to a conversation. It waits and retries by itself, and
// reports that, and text as it arrives, to emit. Two errors are the loop's to
// deal with: [*SlipError] and [*TooLargeError].
type Model interface {
	Complete(ctx context.Context, request Request, emit func(Event)) (Reply, error)
}

// The speakers in a conversation.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// A Message is one turn of a conversation.
type Message struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []ToolCall `json:"tool_calls,omitempty"`
	// CallID names the call that a tool message answers.
	CallID string `json:"tool_call_id,omitempty"`
}

// A ToolCall is the model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments should be a JSON object, but is whatever the model wrote.
	Arguments string `json:"arguments"`
	// Extra is a server's own addition, which it wants back unchanged.
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// A Request is one call to the model.
type Request struct {
	Messages []Message
	Tools    []Definition
	// MaxTokens caps the reply, reasoning included.
	MaxTokens int
}

// A Reply is what the model said, as it said it.
type Reply struct {
	Content   string     `json:"content"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"tool_calls,omitempty"`
	Finish    string     `json:"finish_reason"`
	Usage     Usage      `json:"usage"`
	RequestID string     `json:"request_id,omitempty"`

	// Ran holds the calls that a hosted loop has already made.
	Ran []HostedCall `json:"hosted_calls,omitempty"`
	// TokenLimit is the most that the server says one request may hold, or 0.
	TokenLimit int `json:"token_limit,omitempty"`
	// WholePrompt says that this server refuses a long prompt rather than drop part of it.
	WholePrompt bool `json:"-"`
}

// FinishLength is the Finish of a reply that ran into a token limit.
const FinishLength = "length"

// A HostedCall is a tool call that the model's server made for us.
type HostedCall struct {
	ToolCall
	Reasoning string `json:"reasoning,omitempty"`
	Output    string `json:"output"`
	Failed    bool   `json:"failed,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Total is what the usage costs of a quota.
func (u Usage) Total() int { return u.PromptTokens + u.CompletionTokens }

// Add counts more tokens in.
func (u *Usage) Add(more Usage) {
	u.PromptTokens += more.PromptTokens
	u.CompletionTokens += more.CompletionTokens
}

// A SlipError means that the server could not make sense of what the model
// wrote. Telling the model so usually mends it.
type SlipError struct {
	Reason string
	// Generation is what the model wrote. It is never an answer.
	Generation string
}

func (e *SlipError) Error() string { return e.Reason }

// A TooLargeError means that only a smaller request can succeed.
type TooLargeError struct {
	Reason string
	// Limit and Requested are in tokens, and 0 when the server gave none.
	Limit, Requested int
	// Output says that the limit is on the reply alone.
	Output bool
}

func (e *TooLargeError) Error() string { return e.Reason }
