package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"docagent/internal/ask"
	"docagent/internal/config"
	"docagent/internal/plaintext"
	"docagent/internal/ui"
	"docagent/internal/words"
)

const maxJobs = 256

func (a *app) jobs() (int, error) {
	setting := a.settings.Get(config.Jobs)
	jobs, err := setting.Int(1, config.DefaultJobs)
	if err != nil || jobs > maxJobs {
		return 0, usageError("%s is %s; it runs from 1 to %d", setting.Name, setting.Text, maxJobs)
	}
	return jobs, nil
}

// batch answers the lines of stdin side by side, and prints them in order.
func (a *app) batch(ctx context.Context, request askRequest) error {
	if len(request.words) > 0 || ui.IsTerminal(a.stdin) {
		return usageError("--batch reads its questions from stdin, one a line: docagent ask --batch < questions.txt")
	}
	jobs, err := a.jobs()
	if err != nil {
		return err
	}
	asker, err := a.openAsker(ctx, request, false)
	if err != nil {
		return err
	}
	defer asker.Toolset.Close()
	if _, err := asker.Toolset.Tools(ctx); err != nil {
		return err
	}
	lines, err := a.stdinLines()
	if err != nil {
		return usageError("stdin: %w", err)
	}

	tally := a.startTally(0)
	defer tally.stop()
	var first error
	failures, lastLine := 0, 0
	for line, answer := range asker.Batch(ctx, questionLines(lines), jobs, tally.watch) {
		if ctx.Err() != nil && statusOf(answer.Err) == statusInterrupted || a.stdout.Err() != nil {
			break
		}
		tally.count(func() { a.printJSON(jsonOf(answer), asker.Recorder.Secrets) })
		if lastLine = line.Number; answer.Err == nil {
			continue
		}
		if failures++; first == nil {
			first = fmt.Errorf("line %d: %w", line.Number, answer.Err)
		}
		if ask.IsLasting(answer.Err) {
			return withStatus(statusOf(first), fmt.Errorf("%s; %s", explain(answer.Err), resumeFrom(line.Number)))
		}
	}
	switch tally.stop(); {
	case ctx.Err() != nil:
		a.warn("%s", resumeFrom(lastLine+1))
		return ctx.Err()
	case first != nil:
		return fmt.Errorf("%d of %s failed; the first was %w", failures, words.Count(tally.done, "question"), first)
	default:
		return nil
	}
}

// questionLines yields the lines that are not blank.
func questionLines(lines *bufio.Scanner) iter.Seq[ask.Line] {
	return func(yield func(ask.Line) bool) {
		number := 1
		for ; lines.Scan(); number++ {
			text, err := plaintext.Decode(lines.Bytes())
			line := ask.Line{Number: number, Text: strings.TrimSpace(text)}
			if err != nil {
				line.Err = usageError("the line is %w", err)
			}
			if (line.Text != "" || err != nil) && !yield(line) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errors.New("the line is longer than the limit of 1 MB")
			}
			yield(ask.Line{Number: number, Err: usageError("%w, so the rest of stdin was not read", err)})
		}
	}
}

func resumeFrom(line int) string {
	return fmt.Sprintf("resume from line %d, as with: tail -n +%[1]d FILE | docagent ask --batch", line)
}
