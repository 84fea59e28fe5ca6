package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

var (
	// ErrInterrupt reports Ctrl-C at a prompt or in a form, where it is a key
	// and not a signal. It matches [context.Canceled].
	ErrInterrupt = fmt.Errorf("%w", context.Canceled)
	// ErrBack reports that the person left a form or a menu with Esc.
	ErrBack = errors.New("cancelled")
	// ErrNoTerminal reports that there is nobody to ask.
	ErrNoTerminal = errors.New("there is no terminal to ask at")
)

// A widget is a prompt, a menu or a form: the foot of the screen, until the
// person is done with it.
//
// Widgets hold models from huh and bubbles, but no Bubble Tea program runs
// them. One would drop what was typed ahead whenever it ended, and it moves
// the focus asynchronously, so that fast input lands in the wrong field.
type widget interface {
	// update takes a [tea.KeyPressMsg] or a [tea.PasteMsg].
	update(msg tea.Msg) (done bool, err error)
	view(width, height int) frame
	// record is what stays on the screen afterwards: whole lines, or nothing.
	record(err error) string
}

// A terminal is where the person sits, whatever the streams are redirected to.
type terminal struct {
	in  *os.File
	out *Stream

	// turn is held by whoever has the keyboard, and guards ahead.
	turn chan struct{}
	// ahead holds the keys that were read and not yet used.
	ahead []uv.Event

	mu     sync.Mutex
	widget widget // nil between questions
	area   region
}

// theTerminal opens the terminal of this process. With stdin and stderr both
// redirected we are in a script, which must not be stopped by a question.
var theTerminal = sync.OnceValues(func() (*terminal, error) {
	in, out := os.Stdin, os.Stderr
	switch hasIn, hasOut := IsTerminal(in), IsTerminal(out); {
	case !hasIn && !hasOut:
		return nil, ErrNoTerminal
	case !hasIn || !hasOut:
		var err error
		if in, out, err = uv.OpenTTY(); err != nil {
			return nil, ErrNoTerminal
		}
	}
	t := &terminal{in: in, out: NewStream(out), turn: make(chan struct{}, 1)}
	t.area.out = t.out
	onResize(t.redraw)
	return t, nil
})

// CanAsk reports whether a prompt or a form can reach a person.
func CanAsk() bool {
	_, err := theTerminal()
	return err == nil
}

// A question is a widget, and how it comes before the person.
type question struct {
	widget
	// heading is printed first and in full, however tall it is.
	heading string
	// unexpected says that the person did not ask for this. What they typed
	// ahead was meant for the next prompt, and must not answer it.
	unexpected bool
}

// ask waits for its turn at the terminal, and then for the answer.
func (q question) ask(ctx context.Context) (err error) {
	t, err := theTerminal()
	if err != nil {
		return err
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	keys, err := t.listen()
	if err != nil {
		return err
	}
	defer keys.close()
	if q.unexpected {
		defer keys.setAside()()
	}

	t.change(q.heading, func() { t.widget = q.widget })
	for done := false; !done && err == nil; {
		var event uv.Event
		if event, err = keys.next(ctx); err == nil {
			done, err = t.handle(event, keys)
		}
	}
	t.change(q.record(err), func() { t.widget = nil })
	return err
}

func (t *terminal) handle(event uv.Event, keys *keyboard) (done bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case uv.PasteEvent:
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content)
		lines := keys.pastedLines + strings.Count(text, "\n")
		if lines >= maxPasteLines {
			t.draw(fmt.Sprintf("not pasted: the limit is %d lines; pipe longer text in\n", maxPasteLines))
			return false, nil
		}
		keys.pastedLines = lines
		done, err = t.widget.update(tea.PasteMsg{Content: text})
	case uv.KeyPressEvent:
		switch event.String() {
		case "ctrl+c":
			return false, ErrInterrupt
		case "ctrl+l":
			t.area.draw("", frame{})
			t.control(ansi.CursorHomePosition + ansi.EraseEntireScreen)
		case "ctrl+z":
			t.area.draw("", frame{})
			err = keys.suspend()
		case "ctrl+j": // how an Enter arrives that was typed before raw mode began
			done, err = t.widget.update(tea.KeyPressMsg{Code: tea.KeyEnter})
		case "alt+esc": // Esc twice, quickly
			done, err = t.widget.update(tea.KeyPressMsg{Code: tea.KeyEscape})
		default:
			done, err = t.widget.update(tea.KeyPressMsg(event))
		}
	}
	if !done && keys.idle() {
		t.draw("")
	}
	return done, err
}

// maxPasteLines bounds the pastes of one question together. Past 10,000 lines
// a textarea drops text unsaid.
const maxPasteLines = 5000

// change calls edit, and then draws the result with above printed over it.
func (t *terminal) change(above string, edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	t.draw(above)
}

// redraw leaves the screen alone between questions, when others are writing to it.
func (t *terminal) redraw() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.widget != nil {
		t.draw("")
	}
}

func (t *terminal) draw(above string) {
	var now frame
	if t.widget != nil {
		width, height := t.out.Size()
		// A row that reaches the last column wraps on some terminals.
		now = t.widget.view(max(width-1, 1), max(height-1, 1))
	}
	t.area.draw(above, now)
}

// control sends an escape sequence, if the terminal takes them.
func (t *terminal) control(sequence string) {
	if !isDumb() {
		_, _ = io.WriteString(t.out, sequence) // the stream remembers a failure
	}
}
