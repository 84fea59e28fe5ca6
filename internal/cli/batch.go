package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/llm"
	"docagent/internal/plaintext"
	"docagent/internal/ui"
	"docagent/internal/words"
)

const (
	maxJobs = 256
	// readAhead bounds the answers that wait in memory behind a slow one.
	readAhead = 1024
)

// A batch answers the lines of stdin side by side, and prints them in order.
type batch struct {
	*asker
	slots    chan struct{}
	queue    chan pending
	progress *ui.Progress
	// doomed says that every further question would fail too.
	doomed   atomic.Bool
	answered int
	// lastWait is the latest pause, which shows for as long as it lasts.
	lastWait atomic.Pointer[pause]
}

type pause struct {
	reason string
	until  time.Time
}

// pending is one line's answer, to come.
type pending struct {
	line   int
	answer chan answer
}

func (a *app) batch(c *cli.Context) error {
	jobs := c.Int("jobs")
	switch {
	case c.Args().Present() || ui.IsTerminal(a.stdin):
		return usageError("--batch reads its questions from stdin, one a line: docagent ask --batch < questions.txt")
	case jobs < 1 || jobs > maxJobs:
		return usageError("--jobs is %d; it runs from 1 to %d", jobs, maxJobs)
	}
	k, err := a.openAsker(c, false)
	if err != nil {
		return err
	}
	defer k.toolset.close()
	if _, err := k.toolset.tools(c.Context); err != nil {
		return err
	}
	lines, err := a.stdinLines()
	if err != nil {
		return usageError("stdin: %w", err)
	}

	b := &batch{asker: k, slots: make(chan struct{}, jobs), queue: make(chan pending, readAhead), progress: ui.NewProgress(a.stderr)}
	ctx, cancel := context.WithCancel(c.Context)
	go b.start(ctx, lines)
	err = b.print(ctx)
	cancel()
	for range jobs { // each slot comes free once its job has closed its log
		b.slots <- struct{}{}
	}
	return err
}

// start begins a job for each line, as slots come free.
func (b *batch) start(ctx context.Context, lines *bufio.Scanner) {
	defer close(b.queue)
	number := 1
	for ; lines.Scan(); number++ {
		text, err := plaintext.Decode(lines.Bytes())
		if text = strings.TrimSpace(text); err != nil {
			b.fail(number, usageError("the line is %w", err))
			continue
		} else if text == "" {
			continue
		}
		b.slots <- struct{}{}
		if ctx.Err() != nil || b.doomed.Load() {
			<-b.slots
			return
		}
		p := pending{number, make(chan answer, 1)}
		go func() {
			defer func() { <-b.slots }()
			r := b.ask(ctx, agent.Question{Text: text}, b.watch)
			if isLasting(r.err) {
				b.doomed.Store(true)
			}
			p.answer <- r
		}()
		b.queue <- p
	}
	if err := lines.Err(); err != nil {
		if errors.Is(err, bufio.ErrTooLong) {
			err = errors.New("the line is longer than the limit of 1 MB")
		}
		b.fail(number, usageError("%w, so the rest of stdin was not read", err))
	}
}

func (b *batch) fail(line int, err error) {
	p := pending{line, make(chan answer, 1)}
	p.answer <- failedAnswer("", err)
	b.queue <- p
}

// print prints each answer as soon as those before it are out.
func (b *batch) print(ctx context.Context) error {
	var first error
	failures, lastLine := 0, 0
	for b.app.stdout.Err() == nil {
		line, r, more := b.next(ctx)
		if ctx.Err() != nil && (!more || r.Stop == agent.Interrupted) {
			b.app.warn("%s", resumeFrom(lastLine+1))
			return ctx.Err()
		} else if !more {
			break
		}
		b.app.printJSON(r.object(), b.recorder.secrets)
		b.answered++
		if lastLine = line; r.err == nil {
			continue
		}
		if failures++; first == nil {
			first = fmt.Errorf("line %d: %w", line, r.err)
		}
		if isLasting(r.err) {
			return withStatus(statusOf(first), fmt.Errorf("%w; %s", r.err, resumeFrom(line)))
		}
	}
	if first != nil {
		return fmt.Errorf("%d of %s failed; the first was %w", failures, words.Count(b.answered, "question"), first)
	}
	return nil
}

// next waits for the next line's answer, with the progress line on show.
func (b *batch) next(ctx context.Context) (line int, r answer, more bool) {
	defer b.progress.Clear()
	tick := time.NewTicker(time.Second / 2)
	defer tick.Stop()
	var job pending
	for queue, stop := b.queue, ctx.Done(); ; {
		b.showProgress()
		select {
		case job, more = <-queue:
			if !more {
				return 0, r, false
			}
			queue, stop = nil, nil // the job ends by itself once ctx does
		case r = <-job.answer:
			return job.line, r, true
		case <-stop:
			return 0, r, false
		case <-tick.C:
		}
	}
}

// watch notes waits. The traces of several jobs at once would be unreadable.
func (b *batch) watch(event agent.Event) {
	if event.Kind == agent.EventWait {
		b.lastWait.Store(&pause{event.Text, time.Now().Add(time.Duration(event.DurationMS) * time.Millisecond)})
	}
}

func (b *batch) showProgress() {
	switch wait := b.lastWait.Load(); {
	case b.app.quiet:
	case wait != nil && time.Until(wait.until) > 0:
		b.progress.Update("%d answered; waiting %s: %s", b.answered, time.Until(wait.until).Round(time.Second), wait.reason)
	default:
		b.progress.Update("%d answered…", b.answered)
	}
}

func isLasting(err error) bool {
	_, lasting := errors.AsType[llm.LastingError](err)
	return lasting || errors.Is(err, agent.ErrNoSuchTool)
}

func resumeFrom(line int) string {
	return fmt.Sprintf("resume from line %d, as with: tail -n +%[1]d FILE | docagent ask --batch", line)
}
