package llm

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// firstLook is how long later requests wait for the first response to reveal the limit.
const firstLook = 750 * time.Millisecond

// A pacer holds requests back until the rate limit has room for them. It
// models the limit as a bucket that refills evenly, and each response's
// headers set it right.
type pacer struct {
	// turn is held by the request at the head of the queue.
	turn chan struct{}
	// settled wakes that request when there is news.
	settled chan struct{}

	mu sync.Mutex
	// limit is 0 for a server that has named none.
	limit, perSecond float64
	remaining        float64 // as of at
	at               time.Time
	// unsettled is the tokens of requests that the last headers did not yet count.
	unsettled float64
	// notBefore follows a 429, and lookUntil the first request.
	notBefore, lookUntil time.Time
	looked               bool
}

func newPacer() *pacer {
	return &pacer{turn: make(chan struct{}, 1), settled: make(chan struct{}, 1)}
}

// A ticket is one admitted request's claim on the bucket.
type ticket struct {
	pacer  *pacer
	tokens float64
}

// admit waits until so many tokens may be spent. It announces any wait that a person would notice.
func (p *pacer) admit(ctx context.Context, tokens int, announce func(time.Duration)) (*ticket, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	for announced := false; ; {
		wait := p.claim(float64(tokens), time.Now())
		if wait <= 0 {
			return &ticket{p, float64(tokens)}, nil
		}
		if wait > firstLook && !announced {
			announced = true
			announce(wait)
		}
		select {
		case <-time.After(wait):
		case <-p.settled:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// claim takes the tokens, or says how long until it can.
func (p *pacer) claim(tokens float64, now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(p.notBefore.Sub(now), p.lookUntil.Sub(now))
	if p.limit > 0 {
		available := min(p.limit, p.remaining+now.Sub(p.at).Seconds()*p.perSecond) - p.unsettled
		missing := min(tokens, p.limit) - available
		wait = max(wait, min(time.Duration(missing/p.perSecond*float64(time.Second)), time.Minute))
	}
	if wait > 0 {
		return wait
	}
	p.unsettled += tokens
	if !p.looked {
		p.looked, p.lookUntil = true, now.Add(firstLook)
	}
	return 0
}

// hold keeps every request back for a while.
func (p *pacer) hold(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(wait); until.After(p.notBefore) {
		p.notBefore = until
	}
}

// settle replaces the ticket's guess with what the response's headers say, if anything.
func (t *ticket) settle(header http.Header) {
	p := t.pacer
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unsettled -= t.tokens
	t.tokens, p.lookUntil = 0, time.Time{}

	const remainingHeader = "X-Ratelimit-Remaining-Tokens"
	if limit := float64(headerInt(header, "X-Ratelimit-Limit-Tokens")); limit > 0 && header.Get(remainingHeader) != "" {
		p.limit, p.remaining, p.at = limit, float64(headerInt(header, remainingHeader)), time.Now()
		p.perSecond = limit / time.Minute.Seconds()
		if full, err := time.ParseDuration(header.Get("X-Ratelimit-Reset-Tokens")); err == nil && full > 0 && p.remaining < limit {
			p.perSecond = max(p.perSecond, (limit-p.remaining)/full.Seconds())
		}
	}
	select {
	case p.settled <- struct{}{}:
	default:
	}
}

func headerInt(header http.Header, name string) int {
	n, _ := strconv.Atoi(header.Get(name)) // 0 stands for none
	return n
}
