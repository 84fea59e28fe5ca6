package llmtest

import (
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
		now := time.Now()
		p.used, p.at = max(0, p.used-now.Sub(p.at).Seconds()*perSecond), now

		var reply Reply
		header := map[string]string{}
		switch wanted := request.PromptTokens() + request.MaxCompletionTokens; {
		case wanted > TokensPerMinute:
			p.tally.TooLarge++
			reply = Failure(http.StatusRequestEntityTooLarge, "rate_limit_exceeded",
				fmt.Sprintf("Request too large on tokens per minute (TPM): Limit %d, Requested %d", TokensPerMinute, wanted))
		case p.tally.Tokens+wanted > TokensPerDay:
			p.tally.RateLimited++
			reply = Failure(http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached on tokens per day (TPD). Please try again in 25m.")
		case p.used+float64(wanted) > TokensPerMinute:
			p.tally.RateLimited++
			reply = Failure(http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached on tokens per minute (TPM).")
			header["Retry-After"] = fmt.Sprintf("%.3f", refill(p.used+float64(wanted)-TokensPerMinute).Seconds()+0.001)
		default:
			reply = respond(request)
			cost := request.PromptTokens() + reply.CompletionTokens()
			p.used += float64(cost)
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
