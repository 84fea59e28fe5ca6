package cli

import (
	"errors"
	"fmt"

	"github.com/fatih/color"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/config"
	"docagent/internal/ui"
)

// The exit statuses, which scripts rely on.
const (
	statusOK          = 0
	statusNotFound    = 1
	statusUsage       = 2
	statusIncomplete  = 3
	statusUnavailable = 4
	statusToolError   = 5
	statusRateLimited = 6
	statusFailure     = 7
	statusInterrupted = 130
)

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// withStatus gives err an exit status that no [agent.Stop] implies.
func withStatus(status int, err error) error {
	return statusError{err, status}
}

// usageError reports a mistake in the command line or the settings.
func usageError(format string, args ...any) error {
	return withStatus(statusUsage, fmt.Errorf(format, args...))
}

func statusOf(err error) int {
	if marked, ok := errors.AsType[statusError](err); ok {
		return marked.status
	}
	if _, ok := errors.AsType[config.Error](err); ok {
		return statusUsage
	}
	if errors.Is(err, ask.ErrNoMatch) || errors.Is(err, ask.ErrNotFound) {
		return statusNotFound
	}
	if errors.Is(err, ask.ErrUnreadable) {
		return statusIncomplete
	}
	switch agent.StopOf(err) {
	case agent.Answered:
		return statusOK
	case agent.Unavailable:
		return statusUnavailable
	case agent.RateLimited:
		return statusRateLimited
	case agent.Interrupted:
		return statusInterrupted
	case agent.Failed:
		if errors.Is(err, agent.ErrNoRoom) || errors.Is(err, agent.ErrNoSuchTool) {
			return statusUsage
		}
		return statusFailure
	default:
		return statusIncomplete
	}
}

func (a *app) exit(err error) int {
	a.report(err)
	return statusOf(err)
}

// report prints err, if there is one.
func (a *app) report(err error) {
	if err == nil {
		return
	}
	message := ui.Clean(a.settings.Redactor().Replace(a.withFileLines(explain(err))))
	if statusOf(err) == statusInterrupted {
		message = "interrupted"
	}
	a.stderr.Printf("%s %s\n", a.stderr.Paint("docagent:", color.FgRed, color.Bold), message)
}
