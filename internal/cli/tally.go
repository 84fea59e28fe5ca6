package cli

import (
	"strconv"
	"sync"
	"time"

	"docagent/agent"
	"docagent/internal/ui"
)

// A tally is the progress line of many runs at once, whose traces would be
// unreadable together. It shows how many are done, and any wait for the server.
type tally struct {
	line *ui.Progress
	stop func()
	// total is 0 if it is not known.
	total int

	mu        sync.Mutex
	done      int
	waitFor   string
	waitUntil time.Time
}

func (a *app) startTally(total int) *tally {
	t := &tally{total: total, line: ui.NewProgress(a.stderr)}
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for tick := time.Tick(time.Second / 4); !a.quiet; {
			t.draw()
			select {
			case <-tick:
			case <-stopping:
				t.line.Clear()
				return
			}
		}
	})
	t.stop = sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})
	return t
}

func (t *tally) draw() {
	t.mu.Lock()
	defer t.mu.Unlock()
	done := strconv.Itoa(t.done)
	if t.total > 0 {
		done += " of " + strconv.Itoa(t.total)
	}
	if wait := time.Until(t.waitUntil); wait > 0 {
		t.line.Update("%s answered; waiting %s: %s", done, wait.Round(time.Second), t.waitFor)
	} else {
		t.line.Update("%s answered…", done)
	}
}

func (t *tally) watch(event agent.Event) {
	if event.Kind == agent.EventWait {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.waitFor, t.waitUntil = event.Text, time.Now().Add(time.Duration(event.DurationMS)*time.Millisecond)
	}
}

// count notes one more answer, and has it printed while the line is out of the way.
func (t *tally) count(printAnswer func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.line.Clear()
	printAnswer()
	t.done++
}
