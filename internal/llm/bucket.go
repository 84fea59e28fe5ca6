package llm

import (
	"net/http"
	"strconv"
	"time"
)

// A bucket models a rate limit that refills evenly. Each response's headers set it right.
type bucket struct {
	// Limit is 0 for a server that has named none.
	Limit     float64 `json:"limit"`
	PerSecond float64 `json:"per_second"`
	// Remaining is what was left at At.
	Remaining float64   `json:"remaining"`
	At        time.Time `json:"at"`
}

func (b bucket) left(now time.Time) float64 {
	return min(b.Limit, b.Remaining+max(now.Sub(b.At).Seconds(), 0)*b.PerSecond)
}

// wait returns how long it takes until wanted can be spent, after what others have claimed.
func (b bucket) wait(wanted, claimed float64, now time.Time) time.Duration {
	if b.Limit == 0 {
		return 0
	}
	missing := min(wanted, b.Limit) + claimed - b.left(now)
	return time.Duration(min(max(missing/b.PerSecond, 0), time.Hour.Seconds()) * float64(time.Second))
}

// hear takes in the headers about unit, "Tokens" or "Requests", that answer a request
// sent at the given time. The bucket takes no longer than period to fill.
func (b *bucket) hear(header http.Header, unit string, period time.Duration, sent, now time.Time) {
	limit := float64(headerInt(header, "X-Ratelimit-Limit-"+unit))
	remaining, err := strconv.Atoi(header.Get("X-Ratelimit-Remaining-" + unit))
	if limit <= 0 || err != nil {
		return
	}
	heard := bucket{Limit: limit, PerSecond: limit / period.Seconds(), Remaining: max(float64(remaining), 0), At: now}
	if full, err := time.ParseDuration(header.Get("X-Ratelimit-Reset-" + unit)); err == nil && full > 0 {
		heard.PerSecond = max(heard.PerSecond, (limit-heard.Remaining)/full.Seconds())
	}
	if b.Limit == limit && b.At.After(sent) { // the responses may have overtaken each other
		heard.Remaining = min(heard.Remaining, b.left(now))
	}
	*b = heard
}

func (b bucket) plausible(now time.Time) bool {
	return b == bucket{} || b.Limit > 0 && b.PerSecond > 0 && b.Remaining >= 0 && b.At.Sub(now) < time.Second
}

func headerInt(header http.Header, name string) int {
	n, _ := strconv.Atoi(header.Get(name)) // 0 stands for none
	return n
}
