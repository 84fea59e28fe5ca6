package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"docagent/agent"
	"docagent/internal/remedy"
)

const (
	maxRetries = 3
	// maxRateWaits leaves room for a dozen processes that share one free plan.
	maxRateWaits = 12
	maxRateWait  = 90 * time.Second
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
	for {
		// A tenth more than the estimate: one token short is a 429, and a surplus is not lost.
		ticket, err := c.pace.admit(ctx, request.Tokens()*11/10+request.MaxTokens, func(wait time.Duration) {
			emit(waiting("pacing to stay within the rate limit", wait))
		})
		if err != nil {
			return agent.Reply{}, err
		}
		e := &exchange{onHeader: ticket.settle}
		reply, err := send(e.attach(ctx), e)
		ticket.settle(nil)
		if err == nil {
			reply.TokenLimit = headerInt(e.header, "X-Ratelimit-Limit-Tokens")
			return reply, nil
		}
		if ctx.Err() != nil {
			return agent.Reply{}, context.Cause(ctx)
		}
		reason, wait, err := c.judge(err, &tried)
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
func (c *Client) judge(err error, tried *attempts) (reason string, wait time.Duration, final error) {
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
		if failure.status == http.StatusTooManyRequests {
			wait, final = c.rateLimited(failure, tried)
			return "rate limited", wait, final
		}
		if final := c.refusal(failure); final != nil {
			return "", 0, agent.Fail(agent.Unavailable, final)
		}
		wait = min(max(wait, failure.retryAfter()), maxRateWait)
	} else if final := c.unreachable(err); final != nil {
		return "", 0, agent.Fail(agent.Unavailable, final)
	}

	reason = fmt.Sprintf("%s failed: %v", c.server(), cause(err))
	if tried.failures++; errors.Is(err, errStalled) {
		tried.failures += maxRetries - 1 // each try has taken minutes
	}
	if tried.failures > maxRetries {
		return "", 0, agent.Fail(agent.Unavailable, fmt.Errorf("%s; try again later", reason))
	}
	return reason, wait, nil
}

func (c *Client) rateLimited(e *apiError, tried *attempts) (time.Duration, error) {
	wait, when := e.retryAfter(), "later"
	if wait > 0 {
		when = "in " + max(wait.Round(time.Second), time.Second).String()
	} else {
		wait = 2 * c.limits.backoff << min(tried.rateWaits, 4)
	}
	switch tried.rateWaits++; {
	case e.says("per day", "(tpd)", "(rpd)") || e.code == "insufficient_quota":
		return 0, agent.Fail(agent.RateLimited, LastingError{remedy.Suggest(fmt.Errorf("the daily limit for %s is used up", c.config.Model), remedy.WaitOrChangeModel, when)})
	case wait > maxRateWait || tried.rateWaits > maxRateWaits:
		return 0, agent.Fail(agent.RateLimited, fmt.Errorf("rate limited by %s; try again %s", c.server(), when))
	default:
		c.pace.hold(wait)
		return wait, nil
	}
}

// refusal words an error that another attempt would only repeat, or returns nil.
func (c *Client) refusal(e *apiError) error {
	switch {
	case e.status == http.StatusFailedDependency:
		return remedy.Suggest(fmt.Errorf("%s could not use the MCP server: %s", c.server(), e.message), remedy.CheckRemote)
	case e.status == http.StatusUnauthorized && c.config.APIKey == "":
		return LastingError{fmt.Errorf("%s wants a key; set %s", c.server(), c.config.KeyName)}
	case e.status == http.StatusUnauthorized || e.code == "invalid_api_key":
		return LastingError{fmt.Errorf("%s refused the key; put a valid one in %s", c.server(), c.config.KeyName)}
	case e.code == "model_not_found" || e.code == "model_decommissioned" || e.status == http.StatusNotFound && e.says("model"):
		unknown := LastingError{fmt.Errorf("the model %s is retired or unknown to %s", c.config.Model, c.server())}
		if c.config.Model != DefaultModel && (c.groq || e.code == "model_not_found" || e.code == "model_decommissioned") {
			return remedy.Suggest(unknown, remedy.UseModel, DefaultModel)
		}
		return remedy.Suggest(unknown, remedy.NameKnownModel)
	case e.status == http.StatusNotFound || e.status == http.StatusMethodNotAllowed || e.status/100 == 3:
		return LastingError{remedy.Suggest(fmt.Errorf("%s has no such API (HTTP %d)", c.server(), e.status), remedy.CheckBaseURL)}
	case !e.transient():
		return fmt.Errorf("%s refused the request: %w", c.server(), e)
	default:
		return nil
	}
}

// unreachable words an error that says a setting is wrong, or returns nil.
func (c *Client) unreachable(err error) error {
	network, _ := errors.AsType[*net.OpError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case network != nil && network.Op == "dial", badCertificate, errors.Is(err, http.ErrSchemeMismatch):
		step := remedy.CheckServer
		if c.groq {
			step = remedy.CheckNetwork
		}
		return remedy.Suggest(fmt.Errorf("cannot reach %s: %w", c.server(), cause(err)), step)
	case errors.Is(err, openai.ErrReasoningModelLimitationsOther):
		return LastingError{remedy.Suggest(fmt.Errorf("the model %s takes no temperature", c.config.Model), remedy.LeaveOutTemperature)}
	case errors.Is(err, errNotAStream):
		return remedy.Suggest(fmt.Errorf("%s failed: %w", c.server(), err), remedy.CheckBaseURL)
	default:
		return nil
	}
}

// cause drops the address that net/http puts before an error; it may hold a password.
func cause(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("its reply ended early")
	}
	return err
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
