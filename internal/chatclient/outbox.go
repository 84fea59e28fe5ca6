package chatclient

import (
	"context"
	"slices"
	"sync"

	"docagent/internal/ui"
)

// An outbox sends what was typed, in order and behind the prompt, which
// therefore never waits for the server.
type outbox struct {
	client  *Client
	display display
	changed chan struct{}

	mu     sync.Mutex
	queue  []string // a text stays here until the server has answered for it
	closed bool
}

func newOutbox(client *Client, to display) *outbox {
	return &outbox{client: client, display: to, changed: make(chan struct{}, 1)}
}

func (o *outbox) add(text string) {
	o.edit(func() { o.queue = append(o.queue, text) })
}

// close makes run return once the queue is empty.
func (o *outbox) close() {
	o.edit(func() { o.closed = true })
}

func (o *outbox) edit(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	signal(o.changed)
}

func (o *outbox) state() (queue []string, closed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.queue), o.closed
}

// run returns the texts that were still waiting when ctx ended.
func (o *outbox) run(ctx context.Context) (unsent []string) {
	for {
		switch queue, closed := o.state(); {
		case ctx.Err() != nil, closed && len(queue) == 0:
			return queue
		case len(queue) > 0:
			o.deliver(ctx, queue[0])
		default:
			select {
			case <-ctx.Done():
			case <-o.changed:
			}
		}
	}
}

func (o *outbox) deliver(ctx context.Context, text string) {
	excerpt := ui.OneLine(text, 40)
	explain := sync.OnceFunc(func() { o.display.notice("will send when the server is back: " + excerpt) })
	err := o.client.send(ctx, text, func() bool { explain(); return true })
	if err != nil && ctx.Err() != nil {
		return
	}
	if err != nil {
		o.display.notice("not sent: " + err.Error() + " (Up brings it back)")
	}
	o.edit(func() { o.queue = o.queue[1:] })
	signal(o.client.news) // so that it shows at once even without pushes
}
