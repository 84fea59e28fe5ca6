package llm

import (
	"slices"
	"time"
)

// How long things are believed. A plan can change, and so can the program behind an address.
const (
	lessonLife  = 24 * time.Hour
	ceilingLife = time.Hour
	longestRest = time.Hour
)

// A record is what is known of one server, key and model.
type record struct {
	// Heard says that the server has answered, and so has named its limits if it has any.
	Heard    bool   `json:"heard,omitempty"`
	Tokens   bucket `json:"tokens,omitzero"`
	Requests bucket `json:"requests,omitzero"`
	// Claims are the requests that wait for room or that no headers have counted yet, oldest first.
	Claims []claim `json:"claims,omitempty"`
	// NotBefore is the end of the wait that a 429 asked for.
	NotBefore time.Time `json:"not_before,omitzero"`

	// CountsCap says that a request needs room for the whole of its reply's cap.
	CountsCap fact[bool]   `json:"counts_cap,omitzero"`
	Quirks    fact[quirks] `json:"quirks,omitzero"`
	// Ceiling is the most that one request may hold, and ReplyCeiling the highest cap for its reply.
	Ceiling      fact[int] `json:"ceiling,omitzero"`
	ReplyCeiling fact[int] `json:"reply_ceiling,omitzero"`
	// CountsFewer says that a count which was lower than usual has proved to be that of a whole prompt.
	CountsFewer fact[bool] `json:"counts_fewer,omitzero"`
	// Blind says that the model has refused a picture, and Viewer names the one that looks for it.
	Blind  fact[bool]   `json:"blind,omitzero"`
	Viewer fact[string] `json:"viewer,omitzero"`
	// Outage says why the model cannot answer for now.
	Outage fact[string] `json:"outage,omitzero"`
}

// A fact is a value that is forgotten after a time.
type fact[T any] struct {
	Value T         `json:"value"`
	Until time.Time `json:"until"`
}

func (f fact[T]) known() bool { return !f.Until.IsZero() }

func (f *fact[T]) expire(now time.Time) {
	if now.After(f.Until) {
		*f = fact[T]{}
	}
}

func (r *record) expire(now time.Time) {
	r.Claims = slices.DeleteFunc(r.Claims, func(c claim) bool { return now.After(c.Until) })
	r.CountsCap.expire(now)
	r.Quirks.expire(now)
	r.Ceiling.expire(now)
	r.ReplyCeiling.expire(now)
	r.CountsFewer.expire(now)
	r.Blind.expire(now)
	r.Viewer.expire(now)
	r.Outage.expire(now)
}

// plausible reports whether we could have written the record. One that was
// damaged, or written before the clock was set back, could hold requests up for long.
func (r *record) plausible(now time.Time) bool {
	within := func(t time.Time, most time.Duration) bool { return t.Sub(now) <= most+time.Second }
	return r.Tokens.plausible(now) && r.Requests.plausible(now) &&
		within(r.NotBefore, maxRateWait) && within(r.Outage.Until, longestRest) &&
		within(r.Ceiling.Until, ceilingLife) && within(r.ReplyCeiling.Until, ceilingLife) && r.Ceiling.Value >= 0 && r.ReplyCeiling.Value >= 0 &&
		within(r.Quirks.Until, lessonLife) && within(r.CountsCap.Until, lessonLife) && within(r.CountsFewer.Until, ceilingLife) &&
		within(r.Blind.Until, lessonLife) && within(r.Viewer.Until, lessonLife) &&
		!slices.ContainsFunc(r.Claims, func(c claim) bool { return c.Tokens < 0 || !within(c.Until, claimLife) })
}

// Limits are what a server has said of its limits, to this process or an earlier one. Zero stands for unknown.
type Limits struct {
	// Tokens are for a minute. Requests are for a day on Groq, and for a minute elsewhere.
	Tokens, Requests Allowance
	// Fresh says that the server named its limit of tokens within the last minute.
	Fresh bool
	// Ceiling is the most that one request may hold, and ReplyCeiling the highest cap for its reply.
	Ceiling, ReplyCeiling int
}

// An Allowance is a limit, and how much of it should be left by now.
type Allowance struct{ Limit, Remaining int }

// Limits returns what is known of the model's limits. It sends no request.
func (c *Client) Limits() Limits {
	r, now := c.ledger.read(), time.Now()
	return Limits{
		Tokens:       Allowance{int(r.Tokens.Limit), int(r.Tokens.left(now))},
		Requests:     Allowance{int(r.Requests.Limit), int(r.Requests.left(now))},
		Fresh:        now.Sub(r.Tokens.At) < time.Minute,
		Ceiling:      r.Ceiling.Value,
		ReplyCeiling: r.ReplyCeiling.Value,
	}
}

// quirks returns what refusals have taught, or else the first guess.
func (c *Client) quirks() quirks {
	if learned := c.ledger.read().Quirks; learned.known() {
		return learned.Value
	}
	return expectedQuirks(c.config.BaseURL, c.config.Model)
}
