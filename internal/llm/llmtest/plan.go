package llmtest

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// The limits of Groq's free plan.
const (
	TokensPerMinute = 8000
	TokensPerDay    = 200_000
)

// A FreePlan enforces Groq's free limits on a clock whose minute lasts Minute.
// It admits a request if its prompt and its cap both fit, and charges what was used.
type FreePlan struct {
	Minute time.Duration
	// UsedToday is how much of the day's tokens is spent. The day refills evenly, as the minute does.
	UsedToday float64
	// IgnoresCap admits a request if its prompt fits. Reports differ on which Groq does.
	IgnoresCap bool

	mu    sync.Mutex
	used  float64 // of this minute's tokens, as of at
	at    time.Time
	tally Tally
}

// A Tally is what a plan has served and refused.
type Tally struct {
	Tokens, Served, TooLarge, RateLimited int
}

// Tally returns the counts so far.
func (p *FreePlan) Tally() Tally {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tally
}

// Limit puts the plan in front of respond.
func (p *FreePlan) Limit(respond func(Request) Reply) func(Request) Reply {
	return func(request Request) Reply {
		p.mu.Lock()
		defer p.mu.Unlock()
		perSecond := TokensPerMinute / p.Minute.Seconds()
		refill := func(tokens float64) time.Duration { return time.Duration(tokens / perSecond * float64(time.Second)) }
		dailyPerSecond := TokensPerDay / (24 * 60 * p.Minute.Seconds())
		now := time.Now()
		passed := now.Sub(cmp.Or(p.at, now)).Seconds()
		p.used, p.UsedToday, p.at = max(0, p.used-passed*perSecond), max(0, p.UsedToday-passed*dailyPerSecond), now

		var reply Reply
		header := map[string]string{}
		wanted := request.PromptTokens()
		if !p.IgnoresCap {
			wanted += request.MaxCompletionTokens
		}
		refuse := func(period string, limit, used, perSecond float64) {
			p.tally.RateLimited++
			wait := (used+float64(wanted)-limit)/perSecond + 0.001
			header["Retry-After"] = fmt.Sprintf("%.3f", wait)
			reply = Failure(http.StatusTooManyRequests, "rate_limit_exceeded", fmt.Sprintf(
				"Rate limit reached on tokens per %s: Limit %.0f, Used %.0f, Requested %d. Please try again in %.3fs.", period, limit, used, wanted, wait))
		}
		switch {
		case wanted > TokensPerMinute:
			p.tally.TooLarge++
			reply = Failure(http.StatusRequestEntityTooLarge, "rate_limit_exceeded",
				fmt.Sprintf("Request too large on tokens per minute (TPM): Limit %d, Requested %d", TokensPerMinute, wanted))
		case p.UsedToday+float64(wanted) > TokensPerDay:
			refuse("day (TPD)", TokensPerDay, p.UsedToday, dailyPerSecond)
		case p.used+float64(wanted) > TokensPerMinute:
			refuse("minute (TPM)", TokensPerMinute, p.used, perSecond)
		default:
			reply = respond(request)
			cost := request.PromptTokens() + reply.CompletionTokens()
			p.used += float64(cost)
			p.UsedToday += float64(cost)
			p.tally.Tokens += cost
			p.tally.Served++
		}
		header["X-Ratelimit-Limit-Tokens"] = strconv.Itoa(TokensPerMinute)
		header["X-Ratelimit-Remaining-Tokens"] = strconv.Itoa(TokensPerMinute - int(p.used))
		header["X-Ratelimit-Reset-Tokens"] = refill(p.used).String()
		reply.Header = header
		return reply
	}
}
