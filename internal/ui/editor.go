package ui

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// maxInputLines is the most that a textarea holds; it drops the rest unsaid.
const maxInputLines = 10_000

// An Editor reads lines at the terminal, with the usual editing keys and a
// history. A paste stays one entry, however many lines it has. The terminal is
// in raw mode only during ReadLine. The zero value is ready to use.
//
// The textarea is driven here rather than by a Bubble Tea program, which
// would drop what was typed ahead each time that it ended.
type Editor struct {
	// Erase removes an entered line from the screen, for a caller that will
	// show it in a form of its own.
	Erase bool

	history history

	mu    sync.Mutex
	input *textarea.Model // nil between lines
	area  region
}

// ReadLine shows prompt and returns what the person enters. The error is
// [io.EOF] after Ctrl-D on an empty line, and [ErrInterrupt] after Ctrl-C,
// which returns the abandoned text too.
func (e *Editor) ReadLine(ctx context.Context, prompt string) (string, error) {
	t, err := takeTerminal(ctx)
	if err != nil {
		return "", err
	}
	defer t.release()
	keys, err := t.listen()
	if err != nil {
		return "", err
	}
	defer keys.close()
	fmt.Fprint(t.out, ansi.SetModeBracketedPaste)
	defer fmt.Fprint(t.out, ansi.ResetModeBracketedPaste)

	e.begin(t.out, prompt)
	for entered := false; !entered && err == nil; {
		var event uv.Event
		if event, err = keys.next(ctx); err == nil {
			entered, err = e.handle(event, keys.idle())
		}
	}
	line := e.end(prompt)
	if err == nil {
		e.history.add(line)
	}
	return line, err
}

// Println prints text on the terminal, above the line being typed if there is
// one. It may be called from any goroutine. Foreign text must be cleaned first.
func (e *Editor) Println(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.input != nil {
		e.draw(text + "\n")
	} else if t, err := theTerminal(); err == nil {
		fmt.Fprint(t.out, rawLines(text+"\n"))
	}
}

func (e *Editor) begin(out *os.File, prompt string) {
	input := textarea.New()
	input.SetStyles(textarea.Styles{})
	input.SetVirtualCursor(false)
	input.ShowLineNumbers = false
	input.DynamicHeight = true
	input.MaxWidth = 0
	input.KeyMap.InsertNewline = key.NewBinding()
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

	e.mu.Lock()
	defer e.mu.Unlock()
	e.input, e.area = &input, region{out: out}
	e.history.rewind()
	e.draw("")
}

func (e *Editor) end(prompt string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	line := e.input.Value()
	e.input = nil
	if e.Erase {
		e.area.draw("", nil)
	} else {
		indent := strings.Repeat(" ", ansi.StringWidth(prompt))
		e.area.draw(prompt+strings.ReplaceAll(line, "\n", "\n"+indent)+"\n", nil)
	}
	return line
}

// handle applies one event, and redraws unless more are waiting.
func (e *Editor) handle(event uv.Event, redraw bool) (entered bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch event := event.(type) {
	case uv.PasteEvent:
		e.paste(event.Content)
	case uv.KeyPressEvent:
		if entered, err = e.press(tea.KeyPressMsg(event)); entered || err != nil {
			return entered, err
		}
	}
	if redraw {
		e.draw("")
	}
	return false, nil
}

func (e *Editor) paste(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if e.input.LineCount()+strings.Count(text, "\n") > maxInputLines {
		e.draw(fmt.Sprintf("not pasted: the limit is %d lines; pipe longer text in\n", maxInputLines))
		return
	}
	e.input.InsertString(text)
}

func (e *Editor) press(pressed tea.KeyPressMsg) (entered bool, err error) {
	input := e.input
	switch name := pressed.String(); {
	case pressed.Text != "":
		input.InsertString(pressed.Text)
	case name == "enter" || name == "ctrl+j": // an Enter typed ahead arrives as Ctrl-J
		return true, nil
	case name == "alt+enter":
		input.InsertRune('\n')
	case name == "ctrl+c":
		return false, ErrInterrupt
	case name == "ctrl+d" && input.Value() == "":
		return false, io.EOF
	case name == "ctrl+l":
		e.area.clearScreen()
	case key.Matches(pressed, input.KeyMap.LinePrevious) && input.Line() == 0:
		input.SetValue(e.history.move(-1, input.Value()))
	case key.Matches(pressed, input.KeyMap.LineNext) && input.Line() == input.LineCount()-1:
		input.SetValue(e.history.move(+1, input.Value()))
	default:
		*input, _ = input.Update(pressed)
	}
	return false, nil
}

// draw prints above, which is empty or ends in a newline, and then the input.
func (e *Editor) draw(above string) {
	width, height := screenSize(e.area.out)
	e.input.MaxHeight = max(height-1, 1)
	e.input.SetWidth(width - 1)
	*e.input, _ = e.input.Update(nil) // fits the height, and scrolls to the cursor
	rows := strings.Split(e.input.View(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	cursor := e.input.Cursor()
	e.area.drawWithCursor(above, rows, cursor.X, cursor.Y)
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
	if h.at = to; to == len(h.lines) {
		return h.draft
	}
	return h.lines[to]
}
