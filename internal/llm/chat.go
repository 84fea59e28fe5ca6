package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"docagent/agent"
)

var errStalled = errors.New("it went silent")

// errAdapted asks for another attempt at once, since the request has been changed to suit the server.
var errAdapted = errors.New("the request was adapted")

// Complete streams one reply.
func (c *Client) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	reply, err := c.send(ctx, request, emit)
	if err != nil {
		c.noteRefusal(err)
		return reply, err
	}
	if hasPicture(request) { // servers count a picture as anything from none to thousands of tokens
		c.noteSight(true)
	} else if err := c.checkRead(ctx, request, reply.Usage.PromptTokens, emit); err != nil {
		return reply, err
	}
	c.noteSuccess(reply)
	return normalize(request, reply)
}

// send gets a reply, adapting the request to the server if it must.
func (c *Client) send(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	var tried []quirks
	reply, err := c.retry(ctx, request, emit, true, func(ctx context.Context, e *exchange) (agent.Reply, error) {
		if tried == nil { // others may have learned something while this request waited
			tried = append(tried, c.quirks())
		}
		q := tried[len(tried)-1]
		reply, err := c.stream(ctx, e, request, q, emit)
		adapted := q.adapt(err, c.config)
		if slices.Contains(tried, adapted) {
			return reply, err
		}
		tried = append(tried, adapted)
		emit(agent.Event{Kind: agent.EventCorrection, Text: fmt.Sprintf("adapting the request to %s: %v", c.server(), err)})
		return reply, errAdapted
	})
	if err == nil && len(tried) > 1 { // only what has worked is remembered
		c.ledger.update(func(r *record, now time.Time) { r.Quirks = fact[quirks]{tried[len(tried)-1], now.Add(lessonLife)} })
	}
	if reply.TokenLimit > 0 { // only a hosted service has rate limits
		c.refusesLong.Store(true)
	}
	return reply, err
}

func (c *Client) stream(ctx context.Context, e *exchange, request agent.Request, q quirks, emit func(agent.Event)) (agent.Reply, error) {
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

	chat, insertions := c.chatRequest(request, q)
	e.insertions = insertions
	stream, err := c.api.CreateChatCompletionStream(ctx, chat)
	if err != nil {
		return failed(err)
	}
	defer stream.Close()
	var reply assembly
	for {
		data, err := stream.RecvRaw() // Recv would drop reasoning and x_groq
		if errors.Is(err, io.EOF) {
			c.refusesLong.CompareAndSwap(false, reply.fromGroq)
			c.behindProxy.Store(reply.fromGroq)
			c.ollama.Store(reply.fromOllama)
			return reply.finish(c.config.Model, q)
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
