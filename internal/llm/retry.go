package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"docagent/agent"
	"docagent/internal/endpoint"
	"docagent/internal/remedy"
)

const (
	maxRetries = 3
	// maxRateWaits leaves room for a dozen processes that share one free plan.
	maxRateWaits = 12
	maxRateWait  = 90 * time.Second
	// briefWait is as long as a daily limit is waited for when there is another model to ask.
	briefWait = 10 * time.Second
	// downRest is how long a model that keeps failing is passed over for another.
	downRest = time.Minute
)

// A LastingError will meet every later request too: a bad key, a retired
// model, or a daily limit.
type LastingError struct{ error }

func (e LastingError) Unwrap() error { return e.error }

// attempts counts what has gone wrong with one request.
type attempts struct{ failures, rateWaits int }

// retry is the one place where requests are paced and repeated. A request
// that is not repeatable is sent once: even a 429 may come after a tool has run.
func (c *Client) retry(ctx context.Context, request agent.Request, emit func(agent.Event), repeatable bool,
	send func(context.Context, *exchange) (agent.Reply, error),
) (agent.Reply, error) {
	var tried attempts
	if !repeatable {
		tried = attempts{maxRetries, maxRateWaits}
	}
	size := demand{request.Tokens(), request.MaxTokens}
	for {
		ticket, err := c.pace.admit(ctx, size, func(wait time.Duration) {
			emit(waiting("pacing to stay within the rate limit", wait))
		})
		if err != nil {
			return agent.Reply{}, err
		}
		e := &exchange{onHeader: ticket.settle}
		reply, err := send(e.attach(ctx), e)
		ticket.settle(nil)
		if err == nil {
			reply.Model, reply.TokenLimit = c.config.Model, headerInt(e.header, "X-Ratelimit-Limit-Tokens")
			return reply, nil
		}
		if ctx.Err() != nil {
			return agent.Reply{}, context.Cause(ctx)
		}
		if errors.Is(err, errAdapted) {
			continue
		}
		if hasPicture(request) && refusesPictures(err) {
			c.noteSight(false)
			return agent.Reply{}, agent.Fail(agent.Unavailable, c.Blind())
		}
		reason, wait, err := c.judge(err, size, &tried)
		if err != nil {
			return agent.Reply{}, err
		}
		emit(waiting(reason, wait))
		if err := sleep(ctx, wait); err != nil {
			return agent.Reply{}, err
		}
	}
}

// judge says why and how long to wait before another attempt, or else what to tell the user.
func (c *Client) judge(err error, size demand, tried *attempts) (reason string, wait time.Duration, final error) {
	wait = c.limits.backoff << tried.failures
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		final = fmt.Errorf("%s sent a reply of more than %d MB", c.server(), maxReplyBytes>>20)
		return "", 0, agent.Fail(agent.Unavailable, remedy.Suggest(final, remedy.TryAnotherModel))
	}
	failure, answered := errors.AsType[*apiError](err)
	if answered {
		if final := cmp.Or(failure.slip(), failure.tooLarge()); final != nil {
			return "", 0, final
		}
		if failure.code == "insufficient_quota" { // it comes as a 429, but no wait brings credit
			return "", 0, agent.Fail(agent.RateLimited, c.noCredit(failure))
		}
		if failure.status == http.StatusTooManyRequests {
			wait, final = c.rateLimited(failure, size, tried)
			return "rate limited", wait, final
		}
		if final := c.refusal(failure); final != nil {
			return "", 0, agent.Fail(agent.Unavailable, final)
		}
		wait = min(max(wait, failure.retryAfter()), maxRateWait)
	} else if final := cmp.Or(c.unreachable(err), c.unsendable(err)); final != nil {
		return "", 0, agent.Fail(agent.Unavailable, final)
	}

	reason = fmt.Sprintf("%s failed: %v", c.server(), cause(err))
	tried.failures++
	if errors.Is(err, errStalled) {
		tried.failures += maxRetries - 1 // each try has taken minutes
	}
	if tried.failures > maxRetries {
		return "", 0, agent.Fail(agent.Unavailable, outage{
			error:  fmt.Errorf("%s; try again later", reason),
			reason: c.config.Model + " is down", detail: cause(err).Error(), rest: downRest,
		})
	}
	return reason, wait, nil
}

func (c *Client) rateLimited(e *apiError, size demand, tried *attempts) (time.Duration, error) {
	// Gemini asks for a short wait, though its day does not refill until it ends.
	if e.says("perday") {
		return 0, c.daySpent("tomorrow", longestRest)
	}
	told := e.retryAfter()
	wait, when := told, "later"
	if wait > 0 {
		when = "in " + max(wait.Round(time.Second), time.Second).String()
	} else {
		wait = 2 * c.limits.backoff << min(tried.rateWaits, 4)
	}
	daily := e.says("per day", "per-day", "(tpd)", "(rpd)")
	tried.rateWaits++
	switch {
	case daily && (told == 0 || told > c.limits.dailyWait || tried.rateWaits > maxRateWaits):
		return 0, c.daySpent(when, max(told, downRest))
	case wait > maxRateWait || tried.rateWaits > maxRateWaits:
		limited := fmt.Errorf("rate limited by %s; try again %s", c.server(), when)
		return 0, agent.Fail(agent.RateLimited, outage{error: limited, reason: c.config.Model + " is rate limited", rest: max(told, downRest)})
	default:
		if daily && wait > briefWait { // a process with another model to ask need not wait with us
			c.ledger.update(func(r *record, now time.Time) { r.Outage = fact[string]{c.usedUp(), now.Add(wait)} })
		}
		c.pace.hold(wait, size, e.findNumber(`Requested (\d+)`))
		return wait, nil
	}
}

func (c *Client) usedUp() string {
	return fmt.Sprintf("the daily limit for %s is used up", c.config.Model)
}

// daySpent tells the user when to try again, and other processes how long to pass the model over.
func (c *Client) daySpent(when string, rest time.Duration) error {
	other := "OTHER"
	if c.config.Model == endpoint.DefaultModel {
		other = smallerModel
	}
	spent := remedy.Suggest(errors.New(c.usedUp()), remedy.WaitOrChangeModel, when, c.config.Model+","+other)
	return agent.Fail(agent.RateLimited, LastingError{outage{error: spent, reason: c.usedUp(), rest: rest}})
}

func waiting(reason string, wait time.Duration) agent.Event {
	return agent.Event{Kind: agent.EventWait, Text: reason, DurationMS: wait.Milliseconds()}
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
