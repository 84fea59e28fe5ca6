package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// What the servers of one run may ask of the model.
const (
	maxSamples      = 20
	maxSampleTokens = 4096
	maxSampleBytes  = 100_000
)

// A Message is one turn of a server's prompt.
type Message struct {
	// Role is "system", "user" or "assistant".
	Role string `json:"role"`
	Text string `json:"text"`
}

// A Sample is a server's request to the model. It holds nothing of our own conversation.
type Sample struct {
	Server    string
	Messages  []Message
	MaxTokens int
}

// A Sampler has the model answer a server.
type Sampler func(context.Context, Sample) (string, error)

type allowance struct {
	sampler Sampler
	used    atomic.Int32
}

type allowanceKey struct{}

// WithSampler lets servers use the model, a limited number of times, while they
// serve requests made with the returned context. Call it once for each run.
func WithSampler(ctx context.Context, sampler Sampler) context.Context {
	return context.WithValue(ctx, allowanceKey{}, &allowance{sampler: sampler})
}

// answer runs reply on behalf of the request that the server is serving.
// Our reasons for failing are kept for the user; the server gets none of them.
func answer[T any](ctx context.Context, s *Server, reply func(context.Context) (*T, error)) (*T, error) {
	r := s.requests.behind(ctx)
	if r == nil {
		return nil, errors.New("this client answers only while it awaits a reply")
	}
	defer hold(r.ctx)()
	replyCtx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	result, err := reply(replyCtx)
	if err != nil && ctx.Err() == nil {
		r.failure.CompareAndSwap(nil, &err)
	}
	if err != nil {
		return nil, errors.New("the client could not answer")
	}
	return result, nil
}

func (s *Server) sample(ctx context.Context, request *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	return answer(ctx, s, func(ctx context.Context) (*mcp.CreateMessageResult, error) {
		sample := Sample{Server: s.name, MaxTokens: maxSampleTokens}
		if asked := request.Params.MaxTokens; asked > 0 {
			sample.MaxTokens = int(min(asked, maxSampleTokens))
		}
		size := len(request.Params.SystemPrompt)
		if size > 0 {
			sample.Messages = []Message{{"system", request.Params.SystemPrompt}}
		}
		for _, message := range request.Params.Messages {
			if message != nil {
				turn := newMessage(message.Role, message.Content)
				sample.Messages, size = append(sample.Messages, turn), size+len(turn.Text)
			}
		}

		run, allowed := ctx.Value(allowanceKey{}).(*allowance)
		switch {
		case !allowed:
			return nil, &RequestError{s.name, "it asked for a model, and this command has none"}
		case size > maxSampleBytes:
			return nil, &RequestError{s.name, fmt.Sprintf("it sent the model more than %d kB, which is the limit", maxSampleBytes/1000)}
		case run.used.Add(1) > maxSamples:
			return nil, &RequestError{s.name, fmt.Sprintf("it asked for the model more than %d times, which is the limit of one run", maxSamples)}
		}
		text, err := run.sampler(ctx, sample)
		return &mcp.CreateMessageResult{Role: "assistant", Model: "docagent", StopReason: "endTurn", Content: &mcp.TextContent{Text: text}}, err
	})
}

func newMessage(role mcp.Role, content mcp.Content) Message {
	if role != "assistant" {
		role = "user"
	}
	return Message{string(role), contentText(content)}
}

func (s *Server) elicit(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	declined := &mcp.ElicitResult{Action: "decline"}
	if s.options.Elicit == nil || request.Params.Mode == "url" {
		return declined, nil
	}
	return answer(ctx, s, func(ctx context.Context) (*mcp.ElicitResult, error) {
		filled, err := s.options.Elicit(ctx, s.name, request.Params.Message, encodeSchema(request.Params.RequestedSchema))
		if err != nil || filled == nil {
			return declined, err
		}
		content, err := formContent(filled)
		return &mcp.ElicitResult{Action: "accept", Content: content}, err
	})
}

// formContent decodes a form's flat object for the SDK, with its integers exact.
func formContent(filled json.RawMessage) (content map[string]any, err error) {
	var written map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(filled, &content), json.Unmarshal(filled, &written)); err != nil {
		return nil, err
	}
	for name, value := range written {
		if integer, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			content[name] = integer
		}
	}
	return content, nil
}
