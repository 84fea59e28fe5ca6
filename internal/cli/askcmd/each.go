package askcmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/save"
	"docagent/internal/report"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
)

// each asks every document by itself, and prints a row for each in path order.
func each(ctx context.Context, env *command.Env, opts options, asker *ask.Asker, question agent.Question) error {
	jobs, err := readJobs(env)
	if err != nil {
		return err
	}
	documents, err := asker.Documents(ctx)
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return command.WithStatus(command.StatusNotFound, errors.New("there is no document to ask; hidden and ignored files do not count"))
	}
	printRow := func(document localtools.Document, answer ask.Answer) {
		printJSON(env, struct {
			Path string `json:"path"`
			jsonAnswer
		}{document.Path, jsonOf(answer)}, asker.Recorder.Secrets)
	}
	if opts.csv {
		printRow = newAnswerTable(env, opts, asker.Recorder.Secrets).print
	}

	table := report.Each{Question: question.Text, Columns: opts.columns}
	if question.Text == findValues {
		table.Question = strings.Join(opts.columns, ", ")
	}
	tally, besidePictures := startTally(env, len(documents)), 0
	rows := printRows(ctx, env, tally, asker.Each(ctx, documents, question, jobs, tally.watch), func(document localtools.Document, answer ask.Answer) {
		printRow(document, answer)
		if answer.UnseenPictures > 0 && answer.Lacks(answer.Structured) {
			besidePictures++
		}
		if opts.out != nil {
			table.Rows = append(table.Rows, report.Row{Path: document.Path, Answer: answer})
		}
	})
	if opts.csv && besidePictures > 0 { // a row of CSV has no place to say so
		env.Warn("in %s, what was not found may be in pictures that were not looked at; without --csv, unseen_pictures shows which", words.Count(besidePictures, "document"))
	}
	if rows.cached > 0 {
		env.Note("%s had not changed and came from the cache; --refresh asks again.", words.Count(rows.cached, "document"))
	}
	table.Unasked = unasked(documents, table.Rows)
	return save.Write(ctx, env, opts.out, table, reportOptions(env, asker), eachError(ctx, env, rows, len(documents)))
}

func eachError(ctx context.Context, env *command.Env, rows printedRows[localtools.Document], documents int) error {
	switch {
	case rows.fatal != nil:
		return command.WithStatus(command.StatusOf(rows.fatal), fmt.Errorf("%s; the same command carries on from %s", command.Explain(rows.fatal), ui.Path(rows.last.Path)))
	case ctx.Err() != nil:
		env.Warn("the same command carries on from here")
		return ctx.Err()
	case len(rows.failures) > 0:
		// Any other failure matters more than a document that does not say.
		i := slices.IndexFunc(rows.failures, func(f failure[localtools.Document]) bool { return command.StatusOf(f.err) != command.StatusNotFound })
		worst := rows.failures[max(i, 0)]
		return fmt.Errorf("%d of %s gave no whole answer; one was %s: %w", len(rows.failures), words.Count(documents, "document"), ui.Path(worst.item.Path), worst.err)
	}
	return nil
}
