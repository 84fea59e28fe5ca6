package llm

import (
	"errors"
	"testing"
	"time"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

func TestWhatLaterProcessesAreToldOfLimits(t *testing.T) {
	type step struct {
		request agent.Request
		reply   llmtest.Reply
	}
	counts := func(words, tokens int) step { return step{prompt(words), reads("", tokens)} }
	plan := func(limit string) step {
		return step{hello, llmtest.Reply{Text: "ok", Header: map[string]string{"x-ratelimit-limit-tokens": limit, "x-ratelimit-remaining-tokens": limit}}}
	}
	tooLarge := step{hello, llmtest.Failure(413, "", "Request too large (ITPM): Limit 7000, Requested 9100")}
	capTooHigh := step{hello, limited("", "Request too large (OTPM): Limit 1000, Requested 2000.")}
	for name, test := range map[string]struct {
		steps                         []step
		ceiling, replyCeiling, tokens int
	}{
		"a round count that is too low": {steps: []step{counts(3000, 2048)}, ceiling: 2048},
		"half of a context":             {steps: []step{counts(5000, 2050)}, ceiling: 4096},
		"whole messages dropped":        {steps: []step{counts(3000, 900), counts(4000, 900)}},
		"a context that has grown":      {steps: []step{counts(3000, 2048), counts(3000, 3501)}},
		"refusals":                      {steps: []step{plan("8000"), tooLarge, capTooHigh, plan("8000")}, ceiling: 7000, replyCeiling: 1000, tokens: 8000},
		"refusals under a smaller plan": {steps: []step{plan("8000"), tooLarge, capTooHigh, plan("250000")}, tokens: 250000},
		"a server that names no limit":  {steps: []step{plan("8000"), counts(10, 20)}},
	} {
		var replies []llmtest.Reply
		for _, step := range test.steps {
			replies = append(replies, step.reply)
		}
		config := Config{BaseURL: llmtest.Start(t, replies...).URL, Model: "m", CacheDir: t.TempDir()}
		for _, step := range test.steps {
			_, _, _ = complete(t, New(config), step.request) // only what is left in the ledger matters
		}
		if got := New(config).Limits(); got.Ceiling != test.ceiling || got.ReplyCeiling != test.replyCeiling || got.Tokens.Limit != test.tokens {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestOnlyProofThatTheCapCountsIsKeptForLong(t *testing.T) {
	for name, test := range map[string]struct {
		size      demand
		requested int
		kept      bool
	}{
		"the prompt and the cap":  {demand{2000, 2000}, 3900, true},
		"the prompt alone":        {demand{2000, 2000}, 2000, false},
		"a cap too small to tell": {demand{2000, 300}, 2000, false},
		"no figures":              {demand{2000, 2000}, 0, false},
	} {
		p := newPacer(&ledger{})
		p.hold(time.Second, test.size, test.requested)
		if p.ledger.record.expire(time.Now().Add(time.Hour)); p.ledger.record.CountsCap.Value != test.kept {
			t.Errorf("%s: kept is %v", name, !test.kept)
		}
	}
}

func TestCapAboveTheModelsIsUnderstood(t *testing.T) {
	for _, message := range []string{
		"`max_completion_tokens` must be less than or equal to `4096`",
		"Invalid max_tokens value, the valid range of max_tokens is [1, 4096]",
		"max_tokens is too large: 8000. This model supports at most 4096 completion tokens, whereas you provided 8000.",
	} {
		_, _, err := complete(t, hasty(llmtest.Start(t, llmtest.Failure(400, "", message)).URL), hello)
		if refusal, _ := errors.AsType[*agent.TooLargeError](err); refusal == nil || !refusal.Output || refusal.Limit != 4096 {
			t.Errorf("%s: got %#v", message, err)
		}
	}
}
