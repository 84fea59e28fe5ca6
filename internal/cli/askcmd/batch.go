package askcmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/save"
	"docagent/internal/config"
	"docagent/internal/plaintext"
	"docagent/internal/report"
	"docagent/internal/ui"
	"docagent/internal/words"
)

const maxJobs = 256

func readJobs(env *command.Env) (int, error) {
	setting := env.Settings.Get(config.Jobs)
	jobs, err := setting.Int(1, config.DefaultJobs)
	if err != nil || jobs > maxJobs {
		return 0, command.UsageError("%s is %s; it runs from 1 to %d", setting.Name, setting.Text, maxJobs)
	}
	return jobs, nil
}

// batch answers the lines of stdin side by side, and prints them in order.
func batch(ctx context.Context, env *command.Env, opts options) error {
	if len(opts.words) > 0 || ui.IsTerminal(env.Stdin) {
		return command.UsageError("--batch reads its questions from stdin, one a line: docagent ask --batch < questions.txt")
	}
	jobs, err := readJobs(env)
	if err != nil {
		return err
	}
	asker, err := openAsker(ctx, env, opts, false)
	if err != nil {
		return err
	}
	defer asker.Toolset.Close()
	if _, err := asker.Toolset.Tools(ctx); err != nil {
		return err
	}
	lines, err := env.StdinLines()
	if err != nil {
		return err
	}

	var answers report.Answers
	tally := startTally(env, 0)
	rows := printRows(ctx, env, tally, asker.Batch(ctx, questionLines(lines), jobs, tally.watch), func(_ ask.Line, answer ask.Answer) {
		printJSON(env, jsonOf(answer), asker.Recorder.Secrets)
		if opts.out != nil {
			answers = append(answers, answer)
		}
	})
	return save.Write(ctx, env, opts.out, answers, reportOptions(env, asker), batchError(ctx, env, rows, tally.done))
}

func batchError(ctx context.Context, env *command.Env, rows printedRows[ask.Line], asked int) error {
	switch {
	case rows.fatal != nil:
		return command.WithStatus(command.StatusOf(rows.failures[0].err), fmt.Errorf("%s; %s", command.Explain(rows.fatal), resumeFrom(rows.last.Number)))
	case ctx.Err() != nil:
		env.Warn("%s", resumeFrom(rows.last.Number+1))
		return ctx.Err()
	case len(rows.failures) > 0:
		first := rows.failures[0]
		return fmt.Errorf("%d of %s failed; the first was line %d: %w", len(rows.failures), words.Count(asked, "question"), first.item.Number, first.err)
	}
	return nil
}

// questionLines yields the lines that are not blank.
func questionLines(lines *bufio.Scanner) iter.Seq[ask.Line] {
	return func(yield func(ask.Line) bool) {
		number := 1
		for ; lines.Scan(); number++ {
			text, err := plaintext.Decode(lines.Bytes())
			line := ask.Line{Number: number, Text: strings.TrimSpace(text)}
			if err != nil {
				line.Err = command.UsageError("the line is %w", err)
			}
			if (line.Text != "" || err != nil) && !yield(line) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errors.New("the line is longer than the limit of 1 MB")
			}
			yield(ask.Line{Number: number, Err: command.UsageError("%w, so the rest of stdin was not read", err)})
		}
	}
}

func resumeFrom(line int) string {
	return fmt.Sprintf("resume from line %d, as with: tail -n +%[1]d FILE | docagent ask --batch", line)
}
