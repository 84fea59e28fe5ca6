package llm

import (
	"errors"
	"time"

	"docagent/agent"
)

// This file decides what later processes are told about how large a request may be.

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

// noteSuccess forgets the limits that a reply disproves, as when a model has been
// loaded with more room, or another program has taken over the address.
func (c *Client) noteSuccess(reply agent.Reply) {
	c.ledger.update(func(r *record, _ time.Time) {
		if reply.Usage.PromptTokens > r.Ceiling.Value {
			r.Ceiling = fact[int]{}
		}
		if reply.TokenLimit == 0 {
			r.Tokens = bucket{}
		}
	})
}
