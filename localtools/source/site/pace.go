package site

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// maxWait is the longest that a run waits for its next turn. A site that asks
// for more is left alone until a later run.
const maxWait = time.Minute

// A pace spaces requests as Crawl-delay and Retry-After ask.
type pace struct {
	mu    sync.Mutex
	delay time.Duration
	last  time.Time // when the last request set out
	hold  time.Time // no request may set out before
}

// A pauseError says until when a site wants no requests.
type pauseError struct{ until time.Time }

func (p pauseError) Error() string {
	return "the site asks for a pause of " + time.Until(p.until).Round(time.Second).String()
}

// wait returns when a request may set out.
func (p *pace) wait(ctx context.Context) error {
	for {
		wait := p.takeTurn()
		if wait <= 0 {
			return ctx.Err()
		}
		if wait > maxWait {
			return pauseError{time.Now().Add(wait)}
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// takeTurn returns how long it is until the next turn, and takes that if it is now.
func (p *pace) takeTurn() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(time.Until(p.hold), time.Until(p.last.Add(p.delay)))
	if wait <= 0 {
		p.last = time.Now()
	}
	return wait
}

func (p *pace) setDelay(delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.delay = delay
}

func (p *pace) holdFor(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(wait); until.After(p.hold) {
		p.hold = until
	}
}

// retryAfter returns the wait that a response asks for, up to a day.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, freshFor)
	}
	if when, err := http.ParseTime(value); err == nil {
		return min(time.Until(when), freshFor)
	}
	return 0
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
