package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/term"
)

var (
	// ErrInterrupt reports Ctrl-C at a prompt or in a form, where it is a key
	// and not a signal. It matches [context.Canceled].
	ErrInterrupt = fmt.Errorf("%w", context.Canceled)
	// ErrNoTerminal reports that there is nobody to ask.
	ErrNoTerminal = errors.New("there is no terminal to ask at")
)

// A terminal is where the person sits, whatever the streams are redirected to.
type terminal struct {
	in, out *os.File

	// turn is held by the prompt or form that has the keyboard.
	turn chan struct{}
	// ahead holds the keys that were read and not yet used.
	ahead []uv.Event
}

// theTerminal opens the terminal of this process. With stdin and stderr both
// redirected we are in a script, which must not be stopped by a question.
var theTerminal = sync.OnceValues(func() (*terminal, error) {
	t := &terminal{in: os.Stdin, out: os.Stderr, turn: make(chan struct{}, 1)}
	hasIn, hasOut := term.IsTerminal(int(t.in.Fd())), term.IsTerminal(int(t.out.Fd()))
	if hasIn && hasOut {
		return t, nil
	}
	if !hasIn && !hasOut {
		return nil, ErrNoTerminal
	}
	var err error
	if t.in, t.out, err = uv.OpenTTY(); err != nil {
		return nil, ErrNoTerminal
	}
	return t, nil
})

// CanAsk reports whether a prompt or a form can reach a person.
func CanAsk() bool {
	_, err := theTerminal()
	return err == nil
}

// takeTerminal waits until nobody else is asking. The caller must release it.
func takeTerminal(ctx context.Context) (*terminal, error) {
	t, err := theTerminal()
	if err != nil {
		return nil, err
	}
	select {
	case t.turn <- struct{}{}:
		return t, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *terminal) release() { <-t.turn }

// screenSize measures the terminal behind f, which may have been resized.
func screenSize(f *os.File) (width, height int) {
	width, height, err := term.GetSize(int(f.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

// A keyboard delivers keys from a terminal that is in raw mode until close.
type keyboard struct {
	*terminal
	events chan uv.Event
	close  func()
}

func (t *terminal) listen() (*keyboard, error) {
	modes, err := term.MakeRaw(int(t.in.Fd()))
	if err != nil {
		return nil, fmt.Errorf("cannot read the keyboard: %w", err)
	}
	restore := func() { _ = term.Restore(int(t.in.Fd()), modes) } // fails only if the terminal is gone
	input, err := uv.NewCancelReader(t.in)
	if err != nil {
		restore()
		return nil, fmt.Errorf("cannot read the keyboard: %w", err)
	}
	k := &keyboard{terminal: t, events: make(chan uv.Event, 4096)}
	go func() {
		defer close(k.events)
		// Ending by context would drop bytes already read. Any error is a hang-up.
		_ = uv.NewTerminalReader(input, os.Getenv("TERM")).StreamEvents(context.Background(), k.events)
	}()
	k.close = func() {
		input.Cancel()
		for event := range k.events {
			t.ahead = append(t.ahead, event)
		}
		input.Close()
		restore()
	}
	return k, nil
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
