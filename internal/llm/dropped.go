package llm

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"docagent/agent"
)

// This file notices a server that drops part of a long prompt without a word, as Ollama does.
// The only sign is the count of prompt tokens in its reply.

const (
	// smallestRead is the least that a server reads of a prompt that it cuts: the
	// system prompt and the tools. A lower count is a server that does not count.
	smallestRead = 400
	// smallestContext is the least that Ollama gives a model unless it is told to.
	smallestContext = 2048
)

// checkRead returns an [*agent.TooLargeError] if read, the server's count, shows that it has cut the prompt.
func (c *Client) checkRead(ctx context.Context, request agent.Request, read int, emit func(agent.Event)) error {
	if read < smallestRead {
		return nil
	}
	if c.isTooLow(request, read) {
		return c.dropped(request, read)
	}
	if !c.mayBeCut(request, read) {
		return nil
	}
	emit(agent.Event{Kind: agent.EventPlan, Text: "checking that the server read the whole prompt"})
	// A cut prompt has the same count however long it was.
	longer, err := c.send(ctx, lengthened(request), func(agent.Event) {})
	if err != nil {
		return err
	}
	if longer.Usage.PromptTokens == read {
		return c.dropped(request, read)
	}
	if c.isLowerThanUsual(request, read) {
		c.ledger.update(func(r *record, now time.Time) { r.CountsFewer = fact[bool]{true, now.Add(ceilingLife)} })
	}
	return nil
}

// isTooLow reports whether the prompt must have more tokens than the server read, whatever its tokenizer.
func (c *Client) isTooLow(request agent.Request, read int) bool {
	fewest := fewestInMessages(request.Messages, groupedDigits)
	if c.ollama.Load() {
		return read < max(fewest+knownExtra(request), lowEstimate(request.Messages))
	}
	if !c.refusesLong.Load() {
		fewest += knownExtra(request)
	}
	if read >= fewest {
		return false
	}
	fewestByBytes, mostByBytes := countsByBytes(request)
	return read < fewestByBytes || read > mostByBytes && !c.refusesLong.Load()
}

// mayBeCut reports whether a count that could be honest is worth a second request. Our bounds cannot
// tell a cut of a few tokens, or one by a tokenizer that spends many on figures or on a foreign script.
func (c *Client) mayBeCut(request agent.Request, read int) bool {
	if c.refusesLong.Load() {
		return false
	}
	known := c.ledger.read()
	if c.isLowerThanUsual(request, read) && !known.CountsFewer.Value {
		return true
	}
	context := contextThatLeaves(read)
	if context < smallestContext {
		return false
	}
	// Another server than Ollama may charge for the request, so more than a round count must speak for it.
	seemsFull := max(request.Tokens(), fewestInMessages(request.Messages, singleDigits)) > context*3/4
	return c.ollama.Load() || seemsFull || context == known.Ceiling.Value
}

// isLowerThanUsual reports whether an honest count would have to come from a model of Ollama's
// that groups digits or, elsewhere, from a proxy that counts bytes.
func (c *Client) isLowerThanUsual(request agent.Request, read int) bool {
	if c.ollama.Load() {
		return read < fewestInMessages(request.Messages, singleDigits)
	}
	return read < fewestInMessages(request.Messages, groupedDigits)
}

// lengthened returns the request with a few more words, and room for little reply. A server's cache of the prompt still serves.
func lengthened(request agent.Request) agent.Request {
	request.Messages, request.MaxTokens = slices.Clone(request.Messages), 16
	request.Messages[len(request.Messages)-1].Content += "\n\nThat is the end of this message."
	return request
}

// contextThatLeaves returns the round context whose cut leaves so many tokens, or 0. Ollama keeps
// a full context or, from version 0.30.11, four tokens and half of the room that is left.
func contextThatLeaves(read int) int {
	for _, context := range []int{read, 2*read - 4} {
		if context&(context-1) == 0 || context%1024 == 0 || context%1000 == 0 {
			return context
		}
	}
	return 0
}

// dropped returns the error for a cut prompt, and tells later processes of the context.
func (c *Client) dropped(request agent.Request, read int) error {
	context := contextThatLeaves(read)
	if context > 0 { // or else whole messages may have been dropped from a far larger one
		c.ledger.update(func(r *record, now time.Time) { r.Ceiling = fact[int]{context, now.Add(ceilingLife)} })
	}
	dropped := &agent.TooLargeError{
		Limit:  cmp.Or(context, 1<<bits.Len(uint(read-1))),
		Reason: fmt.Sprintf("the server read only %d tokens of the prompt", read),
	}
	// The server may count more tokens than we estimate.
	if request.Tokens() <= read { // half as many again is a safe guess
		dropped.Requested = dropped.Limit*3/2 + request.MaxTokens
	} else if likely := fewestInMessages(request.Messages, singleDigits); request.Tokens() < likely {
		dropped.Requested = likely + request.MaxTokens
	}
	return dropped
}
