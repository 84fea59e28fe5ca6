package agent

import (
	"context"
	"errors"
)

// Stop names the way a run ended.
type Stop string

// The ways a run can end. Only Answered is a complete answer.
const (
	Answered           Stop = "answered"
	MaxIterations      Stop = "max_iterations"
	Truncated          Stop = "truncated"
	Empty              Stop = "empty"
	NeedsApproval      Stop = "needs_approval"
	UnverifiedCitation Stop = "unverified_citation"
	UnsupportedClaim   Stop = "unsupported_claim"
	SchemaMismatch     Stop = "schema_mismatch"
	Timeout            Stop = "timeout"
	Unavailable        Stop = "unavailable"
	RateLimited        Stop = "rate_limited"
	Interrupted        Stop = "interrupted"
	Failed             Stop = "error"
)

type stopError struct {
	error
	stop Stop
}

func (e stopError) Unwrap() error { return e.error }

// Fail marks err as ending a run, for the given reason.
func Fail(stop Stop, err error) error {
	return stopError{err, stop}
}

// StopOf names the ending that err stands for.
func StopOf(err error) Stop {
	if marked, ok := errors.AsType[stopError](err); ok {
		return marked.stop
	}
	switch {
	case err == nil:
		return Answered
	case errors.Is(err, context.Canceled):
		return Interrupted
	default:
		return Failed
	}
}
