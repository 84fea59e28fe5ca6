package llm

import (
	"errors"
	"time"

	"docagent/agent"
)

// This file decides what later processes are told about how large a request may be.

// A suspicion is one reply whose count of prompt tokens looked like a full context.
type suspicion struct {
	// Read is the server's count, and Estimate is ours.
	Read     int `json:"read"`
	Estimate int `json:"estimate"`
}

// confirms reports whether two prompts of clearly different sizes got the same count, which chance does not explain.
func (s suspicion) confirms(earlier suspicion) bool {
	return s.Read == earlier.Read && min(s.Estimate, earlier.Estimate) < max(s.Estimate, earlier.Estimate)*9/10
}

// noteRefusal keeps the limit that a refusal names, if it names one.
func (c *Client) noteRefusal(err error) {
	refusal, ok := errors.AsType[*agent.TooLargeError](err)
	if !ok || refusal.Limit <= 0 {
		return
	}
	c.ledger.update(func(r *record, now time.Time) {
		if limit := (fact[int]{refusal.Limit, now.Add(ceilingLife)}); refusal.Output {
			r.ReplyCeiling = limit
		} else {
			r.Ceiling = limit
		}
	})
}

// noteDropped keeps the context of a server that seems to have read only a part of a prompt.
// An honest count can look like a cut by chance, so it is believed only if it is too low for the
// prompt, or comes again for another one.
func (c *Client) noteDropped(request agent.Request, read int) {
	context := contextThatLeaves(read)
	if context == 0 { // whole messages were dropped, so the context may be far larger
		return
	}
	seen, certain := suspicion{read, request.Tokens()}, read < byGroups.fewestInMessages(request.Messages)
	c.ledger.update(func(r *record, now time.Time) {
		if certain || seen.confirms(r.Suspicion.Value) {
			r.Ceiling = fact[int]{context, now.Add(ceilingLife)}
		} else {
			r.Suspicion = fact[suspicion]{seen, now.Add(ceilingLife)}
		}
	})
}

// noteSuccess forgets the limits that a reply disproves, as when a model has been
// loaded with more room, or another program has taken over the address.
func (c *Client) noteSuccess(reply agent.Reply) {
	c.ledger.update(func(r *record, _ time.Time) {
		if reply.Usage.PromptTokens > r.Ceiling.Value {
			r.Ceiling = fact[int]{}
		}
		if reply.Usage.PromptTokens > r.Suspicion.Value.Read {
			r.Suspicion = fact[suspicion]{}
		}
		if reply.TokenLimit == 0 {
			r.Tokens = bucket{}
		}
	})
}
