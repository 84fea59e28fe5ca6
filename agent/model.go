package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"docagent/prompts"
)

// A Model replies to a conversation. It waits and retries by itself, and
// reports that, and text as it arrives, to emit. Two errors are the loop's to
// deal with: [*SlipError] and [*TooLargeError]. Either may come with the reply
// that showed the fault.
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
	// Thought led to the calls. A log has it in the reply.
	Thought Thought `json:"-"`
	// Picture goes with a user's message to a [Viewer]. No log has it.
	Picture *Picture `json:"-"`
}

// A Thought is reasoning that a server wants back with the calls that it led to.
type Thought struct {
	// Model made the calls.
	Model string
	// Field is the server's name for the reasoning. It is empty if none is to be sent back.
	Field, Text string
	// Details, if set, is sent in place of Text.
	Details json.RawMessage
	// Needed says that the server refuses the calls without it. Otherwise it goes when room runs out.
	Needed bool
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

	// Withdrawn are tools that this request no longer offers. The model may still try them.
	Withdrawn []Definition
	// WantsJSON says that the answer is to be a JSON value.
	WantsJSON bool
	// Previous is the last prompt of the same conversation. Beside it, the count
	// of this one can show that the server has dropped a part.
	Previous PromptCount
}

// A PromptCount is a prompt, and how many tokens the server said that it held.
type PromptCount struct {
	Messages      []Message
	Tools, Tokens int
}

// A Reply is what the model said.
type Reply struct {
	Content   string     `json:"content"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"tool_calls,omitempty"`
	Finish    string     `json:"finish_reason"`
	Usage     Usage      `json:"usage"`
	RequestID string     `json:"request_id,omitempty"`
	// Model is the one that replied, which may be one to fall back on.
	Model   string  `json:"model,omitempty"`
	Thought Thought `json:"-"`

	// Ran holds the calls that a hosted loop has already made.
	Ran []HostedCall `json:"hosted_calls,omitempty"`
	// TokenLimit is the most that the server says one request may hold, or 0.
	TokenLimit int `json:"token_limit,omitempty"`
}

// The values of Finish that mean something to the loop. Any other is the server's own word.
const (
	FinishStop   = "stop"
	FinishCalls  = "tool_calls"
	FinishLength = "length" // the reply ran into a token limit
)

// Complete reports whether the model ended the reply itself.
func (r Reply) Complete() bool { return r.Finish == FinishStop || r.Finish == FinishCalls }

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
	// CachedTokens are those of the prompt tokens that the server had in its cache.
	CachedTokens int `json:"cached_tokens,omitempty"`
}

// Total counts the prompts and the replies together.
func (u Usage) Total() int { return u.PromptTokens + u.CompletionTokens }

// Add counts more tokens in.
func (u *Usage) Add(more Usage) {
	u.PromptTokens += more.PromptTokens
	u.CompletionTokens += more.CompletionTokens
	u.CachedTokens += more.CachedTokens
}

// A SlipError means that the server could not make sense of what the model
// wrote. Telling the model so usually mends it.
type SlipError struct {
	Reason string
	// Generation is what the model wrote. It is never an answer.
	Generation string
	// IsCall says that Generation has the shape of a call. Anything else may be leaked reasoning.
	IsCall bool
}

func (e *SlipError) Error() string { return e.Reason }

// feedback tells the model that the call it meant to make did not happen.
func (e *SlipError) feedback() string {
	const mostTokens = 120
	fault := prefixWithin(e.Reason, mostTokens)
	if e.IsCall {
		fault += "\nYou wrote: " + prefixWithin(e.Generation, mostTokens)
	}
	return fmt.Sprintf(prompts.BadCall, fault)
}

// A TooLargeError means that only a smaller request can succeed.
type TooLargeError struct {
	Reason string
	// Limit and Requested are in tokens, and 0 when the server gave none.
	Limit, Requested int
	// Output says that the limit is on the reply alone.
	Output bool
}

func (e *TooLargeError) Error() string { return e.Reason }
