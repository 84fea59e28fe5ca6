package ui

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

// A keyboard delivers keys from a terminal that is in raw mode until close.
type keyboard struct {
	*terminal
	modes  *term.State // as they were found
	input  cancelreader.CancelReader
	events chan uv.Event

	pastedLines int
}

func (t *terminal) listen() (*keyboard, error) {
	k := &keyboard{terminal: t, events: make(chan uv.Event, 1024)}
	err := k.enterRawMode()
	if err != nil {
		return nil, err
	}
	if k.input, err = uv.NewCancelReader(t.in); err != nil {
		k.leaveRawMode()
		return nil, fmt.Errorf("cannot read the keyboard: %w", err)
	}
	go func() {
		defer close(k.events)
		// Ending by context would drop bytes already read. Any error is a hang-up.
		_ = uv.NewTerminalReader(k.input, os.Getenv("TERM")).StreamEvents(context.Background(), k.events)
	}()
	return k, nil
}

func (k *keyboard) close() {
	k.input.Cancel()
	for event := range k.events {
		k.ahead = append(k.ahead, event)
	}
	k.input.Close()
	k.leaveRawMode()
}

func (k *keyboard) enterRawMode() error {
	modes, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return fmt.Errorf("cannot read the keyboard: %w", err)
	}
	k.modes = modes
	k.control(ansi.SetModeBracketedPaste)
	return nil
}

func (k *keyboard) leaveRawMode() {
	k.control(ansi.ResetModeBracketedPaste + ansi.ShowCursor)
	_ = term.Restore(int(k.in.Fd()), k.modes) // fails only if the terminal is gone
}

// suspend does what Ctrl-Z does outside raw mode.
func (k *keyboard) suspend() error {
	k.leaveRawMode()
	stopUntilContinued()
	return k.enterRawMode()
}

// next waits for a key or a paste.
func (k *keyboard) next(ctx context.Context) (uv.Event, error) {
	if len(k.ahead) > 0 {
		event := k.ahead[0]
		k.ahead = k.ahead[1:]
		return event, nil
	}
	select {
	case event, ok := <-k.events:
		if !ok {
			return nil, io.EOF
		}
		return event, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// idle reports whether next would have to wait.
func (k *keyboard) idle() bool { return len(k.ahead)+len(k.events) == 0 }

// setAside hides all that has been typed so far, until putBack.
func (k *keyboard) setAside() (putBack func()) {
	// Long enough for the reader to fetch what the system is holding.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	var typed []uv.Event
	for event, err := k.next(ctx); err == nil; event, err = k.next(ctx) {
		typed = append(typed, event)
	}
	return func() { k.ahead = append(typed, k.ahead...) }
}
