package cli

import (
	"context"
	"errors"
	"fmt"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/words"
)

// each asks every document by itself, and prints a row for each in path order.
func (a *app) each(ctx context.Context, request askRequest, asker *ask.Asker, question agent.Question) error {
	jobs, err := a.jobs()
	if err != nil {
		return err
	}
	documents, err := asker.Documents(ctx)
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return withStatus(statusNotFound, errors.New("there is no document to ask; hidden and ignored files do not count"))
	}
	printRow := func(path string, answer ask.Answer) {
		a.printJSON(struct {
			Path string `json:"path"`
			jsonAnswer
		}{path, jsonOf(answer)}, asker.Recorder.Secrets)
	}
	if request.csv {
		printRow = a.newAnswerTable(request.columns, asker.Recorder.Secrets).print
	}

	tally := a.startTally(len(documents))
	defer tally.stop()
	var first error
	failures, cached := 0, 0
	for document, answer := range asker.Each(ctx, documents, question, jobs, tally.watch) {
		if ctx.Err() != nil && statusOf(answer.Err) == statusInterrupted || a.stdout.Err() != nil {
			break
		}
		if tally.count(func() { printRow(document.Path, answer) }); answer.Cached {
			cached++
		}
		if answer.Err == nil {
			continue
		}
		if failures++; first == nil || statusOf(first) == statusNotFound {
			first = fmt.Errorf("%s: %w", printablePath(document.Path), answer.Err)
		}
		if ask.IsLasting(answer.Err) {
			return withStatus(statusOf(answer.Err), fmt.Errorf("%s; the same command carries on from %s", explain(answer.Err), printablePath(document.Path)))
		}
	}
	if tally.stop(); cached > 0 {
		a.note("%s had not changed and came from the cache; --refresh asks again.", words.Count(cached, "document"))
	}
	switch {
	case ctx.Err() != nil:
		a.warn("the same command carries on from here")
		return ctx.Err()
	case first != nil:
		return fmt.Errorf("%d of %s gave no whole answer; one was %w", failures, words.Count(len(documents), "document"), first)
	default:
		return nil
	}
}
