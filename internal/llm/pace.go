package llm

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

const (
	// firstLook is how long later requests wait for the first response to reveal the limits.
	firstLook = 750 * time.Millisecond
	// claimLife is how long a claim outlives a killed process. A waiting request renews its own.
	claimLife = 3 * time.Second
	// usualReply is the room that a request leaves for its reply, unless the server wants the whole cap.
	usualReply = 256
)

// A claim is one request's place in the queue for the rate limit.
type claim struct {
	ID     uint64 `json:"id"`
	Tokens int    `json:"tokens"`
	// Sent is zero while the request waits.
	Sent  time.Time `json:"sent,omitzero"`
	Until time.Time `json:"until"`
}

// A demand is the size of a request, in tokens.
type demand struct{ prompt, replyCap int }

// A pacer holds requests back until the rate limit has room for them, first
// come first served among all the processes that share its ledger.
type pacer struct {
	ledger *ledger
	// turn is held by the request at the head of this process's queue.
	turn chan struct{}
	// settled wakes that request when this process has news.
	settled chan struct{}
}

func newPacer(ledger *ledger) *pacer {
	return &pacer{ledger: ledger, turn: make(chan struct{}, 1), settled: make(chan struct{}, 1)}
}

// A ticket stands for a claim until it is settled.
type ticket struct {
	pacer   *pacer
	id      uint64
	sent    time.Time
	settled bool
}

// admit waits until a request may be sent. It announces any wait that a person would notice.
func (p *pacer) admit(ctx context.Context, d demand, announce func(time.Duration)) (*ticket, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t := &ticket{pacer: p, id: rand.Uint64()}
	for announced := false; ; {
		var least, most time.Duration
		p.ledger.update(func(r *record, now time.Time) {
			least, most = r.claim(t.id, d, now)
			t.sent = now
		})
		if most <= 0 {
			return t, nil
		}
		if most > firstLook && !announced {
			announced = true
			announce(most)
		}
		select {
		case <-time.After(min(max(least, most/8, time.Millisecond), claimLife/3)): // other processes cannot wake us
		case <-p.settled:
		case <-ctx.Done():
			t.settle(nil)
			return nil, context.Cause(ctx)
		}
	}
}

// claim queues a request, and marks it as sent if it may go now. Otherwise it returns
// the wait: the least if the claims before it come to nothing, the most if they are spent in full.
func (r *record) claim(id uint64, d demand, now time.Time) (least, most time.Duration) {
	// A tenth more than the estimate: one token short is a 429, and a surplus is not lost.
	mine := claim{ID: id, Tokens: d.prompt*11/10 + min(d.replyCap, usualReply), Until: now.Add(claimLife)}
	if r.CountsCap.Value {
		mine.Tokens = d.prompt*11/10 + d.replyCap
	}
	place := slices.IndexFunc(r.Claims, func(c claim) bool { return c.ID == id })
	if place < 0 {
		place, r.Claims = len(r.Claims), append(r.Claims, mine)
	}

	var tokens, requests float64
	for i, other := range r.Claims {
		if i < place || i > place && !other.Sent.IsZero() {
			tokens, requests = tokens+float64(other.Tokens), requests+1
		}
	}
	least = max(r.NotBefore.Sub(now), r.Tokens.wait(float64(mine.Tokens), 0, now))
	most = max(least, r.Tokens.wait(float64(mine.Tokens), tokens, now))
	// A longer wait is for the daily limit. The server's refusal then says what to do.
	if wait := r.Requests.wait(1, requests, now); wait <= briefWait {
		most = max(most, wait)
	}
	if first := r.Claims[0]; !r.Heard && !first.Sent.IsZero() {
		most = max(most, first.Sent.Add(firstLook).Sub(now))
	}
	if most <= 0 {
		mine.Sent = now
	}
	r.Claims[place] = mine
	return least, most
}

// hold keeps every request back after a 429. requested is the refused request's
// size as the server gave it, or 0.
func (p *pacer) hold(wait time.Duration, d demand, requested int) {
	p.ledger.update(func(r *record, now time.Time) {
		if until := now.Add(wait); until.After(r.NotBefore) {
			r.NotBefore = until
		}
		switch {
		case requested > max(d.prompt*3/4+d.replyCap, d.prompt*11/10+usualReply): // the prompt alone does not explain it
			r.CountsCap = fact[bool]{true, now.Add(lessonLife)}
		case requested == 0 && !r.CountsCap.known(): // the cap may be the cause, so allow for it while the limit refills
			r.CountsCap = fact[bool]{true, now.Add(wait + time.Minute)}
		}
	})
}

// settle replaces the ticket's claim with what the response's headers say. They are nil if none came.
func (t *ticket) settle(header http.Header) {
	if t.settled {
		return
	}
	t.settled = true
	t.pacer.ledger.update(func(r *record, now time.Time) {
		r.Claims = slices.DeleteFunc(r.Claims, func(c claim) bool { return c.ID == t.id })
		r.Heard = r.Heard || header != nil
		before := r.Tokens.Limit
		r.Tokens.hear(header, "Tokens", time.Minute, t.sent, now)
		if before > 0 && r.Tokens.Limit > before { // the refusals were those of a smaller plan
			r.Ceiling, r.ReplyCeiling = fact[int]{}, fact[int]{}
		}
		r.Requests.hear(header, "Requests", 24*time.Hour, t.sent, now)
	})
	select {
	case t.pacer.settled <- struct{}{}:
	default:
	}
}
