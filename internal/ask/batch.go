package ask

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"

	"docagent/agent"
	"docagent/internal/llm"
)

// readAhead bounds the answers that wait in memory behind a slow one.
const readAhead = 1024

// A Line is one question of a batch, or the reason why it could not be read.
type Line struct {
	Number int
	Text   string
	Err    error
}

// Batch answers the lines, so many at a time, and yields them in order.
func (a *Asker) Batch(ctx context.Context, lines iter.Seq[Line], jobs int, watch func(agent.Event)) iter.Seq2[Line, Answer] {
	return inOrder(ctx, lines, jobs, func(ctx context.Context, line Line) Answer {
		if line.Err != nil {
			return Failed("", line.Err)
		}
		return a.Ask(ctx, agent.Question{Text: line.Text}, watch)
	})
}

// IsLasting reports whether every further question would meet the same error.
func IsLasting(err error) bool {
	_, lasting := errors.AsType[llm.LastingError](err)
	return lasting || errors.Is(err, agent.ErrNoSuchTool)
}

// inOrder yields each item's answer as soon as those before it are out. It starts
// no more after a lasting error, and does not return while any is still running.
func inOrder[Item any](ctx context.Context, items iter.Seq[Item], jobs int, answer func(context.Context, Item) Answer) iter.Seq2[Item, Answer] {
	type pending struct {
		item   Item
		answer chan Answer
	}
	return func(yield func(Item, Answer) bool) {
		ctx, cancel := context.WithCancel(ctx)
		slots, queue := make(chan struct{}, jobs), make(chan pending, readAhead)
		defer func() {
			cancel()
			for range jobs { // a slot comes free once its job has closed its log
				slots <- struct{}{}
			}
		}()

		var doomed atomic.Bool
		go func() { // it may wait on stdin for ever, so nothing waits for it
			defer close(queue)
			for item := range items {
				select {
				case slots <- struct{}{}:
				case <-ctx.Done():
					return
				}
				if ctx.Err() != nil || doomed.Load() {
					<-slots
					return
				}
				p := pending{item, make(chan Answer, 1)}
				go func() {
					defer func() { <-slots }()
					result := answer(ctx, item)
					doomed.CompareAndSwap(false, IsLasting(result.Err))
					p.answer <- result
				}()
				select {
				case queue <- p:
				case <-ctx.Done():
					return
				}
			}
		}()

		for {
			select {
			case p, more := <-queue:
				if !more || !yield(p.item, <-p.answer) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}
