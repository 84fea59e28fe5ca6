package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"docagent/agent"
)

var errStalled = errors.New("it went silent")

// Complete streams one reply.
func (c *Client) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	reply, err := c.retry(ctx, request, emit, true, func(ctx context.Context, e *exchange) (agent.Reply, error) {
		sentOldCap := c.oldCap.Load()
		reply, err := c.stream(ctx, e, request, emit)
		if sentOldCap && refusesOldCap(err) {
			c.oldCap.Store(false)
			return c.stream(ctx, e, request, emit)
		}
		return reply, err
	})
	if err != nil {
		return agent.Reply{}, err
	}
	if reply.TokenLimit > 0 { // only a hosted service has rate limits
		c.prompts.refusesLong.Store(true)
	}
	if err := c.prompts.check(request, reply.Usage.PromptTokens); err != nil {
		return reply, err
	}
	return normalize(request, reply)
}

func refusesOldCap(err error) bool {
	failure, answered := errors.AsType[*apiError](err)
	return answered && strings.Contains(failure.message, "'max_tokens'") || errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated)
}

func (c *Client) stream(ctx context.Context, e *exchange, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.limits.firstChunk, func() { cancel(errStalled) })
	defer watchdog.Stop()
	failed := func(err error) (agent.Reply, error) {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return agent.Reply{}, err
	}

	stream, err := c.api.CreateChatCompletionStream(ctx, c.chatRequest(request, e))
	if err != nil {
		return failed(err)
	}
	defer stream.Close()
	var reply assembly
	for {
		data, err := stream.RecvRaw() // Recv would drop reasoning and x_groq
		if errors.Is(err, io.EOF) {
			c.prompts.refusesLong.CompareAndSwap(false, reply.fromGroq)
			c.prompts.ollama.Store(reply.fromOllama)
			return reply.finish()
		} else if err != nil {
			return failed(err)
		}
		text, err := reply.add(data)
		if err != nil {
			return failed(fmt.Errorf("%w: %w", errNotAStream, err))
		}
		if text != "" {
			emit(agent.Event{Kind: agent.EventDelta, Text: text})
		}
		if reply.begun() {
			watchdog.Reset(c.limits.nextChunk)
		}
	}
}

// chatRequest builds each message afresh, since Groq refuses any field that it does not know.
func (c *Client) chatRequest(request agent.Request, e *exchange) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{
		Model:               c.config.Model,
		MaxCompletionTokens: request.MaxTokens,
		ReasoningEffort:     c.config.ReasoningEffort,
	}
	if c.oldCap.Load() {
		chat.MaxTokens = request.MaxTokens //nolint:staticcheck // deprecated, but see oldCap
	}
	if !c.groq { // which reports usage unasked
		chat.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if temperature := c.config.Temperature; temperature != nil {
		chat.Temperature = max(*temperature, 1e-8) // go-openai leaves 0 out
	}
	e.calls = nil
	for _, message := range request.Messages {
		sent := openai.ChatCompletionMessage{Role: message.Role, Content: message.Content, ToolCallID: message.CallID}
		for _, call := range message.Calls {
			sent.ToolCalls = append(sent.ToolCalls, openai.ToolCall{
				ID: call.ID, Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
			})
			if call.Extra != nil {
				e.calls = append(e.calls, call)
			}
		}
		chat.Messages = append(chat.Messages, sent)
	}
	for _, tool := range request.Tools {
		chat.Tools = append(chat.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema},
		})
	}
	return chat
}
