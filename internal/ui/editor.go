package ui

import (
	"context"
	"io"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// An Editor reads lines at the terminal, with the usual editing keys and a
// history. A paste stays one entry, however many lines it has. The terminal is
// in raw mode only during ReadLine. The zero value is ready to use.
type Editor struct {
	// Erase removes an entered line from the screen, for a caller that will
	// show it in a form of its own.
	Erase bool
	// EscapeLeaves makes Esc end ReadLine with [ErrBack].
	EscapeLeaves bool
	// Complete, if set, gives the lines that Tab can make of a begun one.
	Complete func(line string) []string

	history history
}

// ReadLine shows prompt and returns what the person enters. The error is
// [io.EOF] after Ctrl-D on an empty line, and [ErrInterrupt] after Ctrl-C,
// which returns the abandoned text too.
func (e *Editor) ReadLine(ctx context.Context, prompt string) (string, error) {
	e.history.rewind()
	line := &editedLine{Editor: e, prompt: prompt, input: newInput(prompt)}
	err := question{widget: line}.ask(ctx)
	if err == nil {
		e.history.add(line.input.Value())
	}
	return line.input.Value(), err
}

// Recall makes lines the history, the oldest first.
func (e *Editor) Recall(lines []string) { e.history.lines = lines }

// Println prints text on the terminal, above the line being typed or any form
// on show. It may be called from any goroutine. Foreign text needs [Clean].
func (e *Editor) Println(text string) {
	if t, err := theTerminal(); err == nil {
		t.change(text+"\n", func() {})
	}
}

func newInput(prompt string) textarea.Model {
	input := textarea.New()
	input.SetStyles(textarea.Styles{})
	input.SetVirtualCursor(false)
	input.ShowLineNumbers = false
	input.DynamicHeight = true
	input.MaxWidth = 0
	input.SetPromptFunc(ansi.StringWidth(prompt), func(at textarea.PromptInfo) string {
		if at.LineNumber == 0 {
			return prompt
		}
		return ""
	})
	// A selection would be invisible, and the next key would delete it.
	keys := &input.KeyMap
	for _, binding := range []*key.Binding{
		&keys.SelectAll, &keys.SelectLineUp, &keys.SelectLineDown, &keys.SelectWordForward,
		&keys.SelectWordBackward, &keys.SelectCharacterForward, &keys.SelectCharacterBackward,
	} {
		binding.SetEnabled(false)
	}
	input.Focus()
	return input
}

// An editedLine is the widget behind one ReadLine.
type editedLine struct {
	*Editor
	prompt string
	input  textarea.Model
	// offered lists the completions below the line, until the next key.
	offered string
}

func (l *editedLine) update(msg tea.Msg) (done bool, err error) {
	input := &l.input
	pressed, _ := msg.(tea.KeyPressMsg)
	l.offered = ""
	switch name := pressed.String(); {
	case pressed.Text != "":
		input.InsertString(pressed.Text) // Update would lay out the whole text for each key
	case name == "enter":
		return true, nil
	case name == "tab" && l.Complete != nil:
		l.complete()
	case name == "alt+enter":
		input.InsertRune('\n')
	case name == "esc" && l.EscapeLeaves:
		return false, ErrBack
	case name == "ctrl+d" && input.Value() == "":
		return false, io.EOF
	case key.Matches(pressed, input.KeyMap.LinePrevious) && input.Line() == 0:
		input.SetValue(l.history.move(-1, input.Value()))
	case key.Matches(pressed, input.KeyMap.LineNext) && input.Line() == input.LineCount()-1:
		input.SetValue(l.history.move(+1, input.Value()))
	default:
		*input, _ = input.Update(msg)
	}
	return false, nil
}

func (l *editedLine) view(width, height int) frame {
	l.input.MaxHeight = height
	l.input.SetWidth(width)
	l.input, _ = l.input.Update(nil) // fits the height, and scrolls to the cursor
	rows := rowsOf(l.input.View(), width)
	if l.offered != "" {
		rows = append(rows, Wrap(l.offered, width)...)
	}
	return frame{rows: rows[:min(len(rows), height)], cursor: &l.input.Cursor().Position}
}

// record leaves the wrapping to the terminal, so that the text can be copied.
func (l *editedLine) record(error) string {
	if l.Erase {
		return ""
	}
	indent := strings.Repeat(" ", ansi.StringWidth(l.prompt))
	return l.prompt + strings.ReplaceAll(l.input.Value(), "\n", "\n"+indent) + "\n"
}

// A history holds the entered lines, and a place among them.
type history struct {
	lines []string
	at    int    // len(lines) while a new line is being written
	draft string // that new line, while an older one is on show
}

func (h *history) add(line string) {
	if n := len(h.lines); strings.TrimSpace(line) != "" && (n == 0 || h.lines[n-1] != line) {
		h.lines = append(h.lines, line)
	}
}

func (h *history) rewind() { h.at = len(h.lines) }

// move leaves the text on show for the line that is step places newer.
func (h *history) move(step int, shown string) string {
	to := h.at + step
	if to < 0 || to > len(h.lines) {
		return shown
	}
	if h.at == len(h.lines) {
		h.draft = shown
	}
	h.at = to
	if to == len(h.lines) {
		return h.draft
	}
	return h.lines[to]
}
