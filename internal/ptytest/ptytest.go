// Package ptytest runs a program in a pseudo-terminal, so that a test can type
// at it and read the screen as a person would see it.
package ptytest

import (
	"context"
	"io"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// Keys, as a terminal sends them.
const (
	Enter     = "\r"
	Tab       = "\t"
	Esc       = "\x1b"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Left      = "\x1b[D"
	CtrlC     = "\x03"
	CtrlD     = "\x04"
	CtrlU     = "\x15"
)

// The size of the screen.
const (
	Columns = 80
	Rows    = 24
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 30 * time.Second

// A Terminal is a running program and its screen.
type Terminal struct {
	t        testing.TB
	cmd      *exec.Cmd
	keyboard *os.File
	modes    *term.State // as the program found them
	exited   chan struct{}
	drained  chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// Start runs cmd with a new terminal as each of the three streams that it has
// not set. The program is killed when the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Terminal {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no pseudo-terminals of this kind")
	}
	keyboard, tty, err := pty.Open()
	check(t, err)
	defer tty.Close()
	check(t, pty.Setsize(keyboard, &pty.Winsize{Cols: Columns, Rows: Rows}))
	modes, err := term.GetState(int(keyboard.Fd()))
	check(t, err)

	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color")
	attach(cmd, tty)
	check(t, cmd.Start())

	p := &Terminal{
		t: t, cmd: cmd, keyboard: keyboard, modes: modes,
		exited: make(chan struct{}), drained: make(chan struct{}),
		screen: vt.NewEmulator(Columns, Rows),
	}
	go p.answerQueries()
	go func() {
		defer close(p.drained)
		_, _ = io.Copy(display{p}, keyboard) // ends in EIO when the program is gone
	}()
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // Wait reports the status
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-p.exited
		keyboard.Close()
		p.screen.InputPipe().(io.Closer).Close()
	})
	return p
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// answerQueries passes on what the emulator says when asked about itself.
func (p *Terminal) answerQueries() {
	_, _ = io.Copy(p.keyboard, p.screen)
	_, _ = io.Copy(io.Discard, p.screen)
}

type display struct{ *Terminal }

func (d display) Write(output []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.raw.Write(output)
	return d.screen.Write(output)
}

// Type sends keys to the program.
func (p *Terminal) Type(keys ...string) {
	p.t.Helper()
	_, err := p.keyboard.WriteString(strings.Join(keys, ""))
	check(p.t, err)
}

// Paste sends text as a bracketed paste.
func (p *Terminal) Paste(text string) {
	p.t.Helper()
	p.Type("\x1b[200~", strings.ReplaceAll(text, "\n", "\r"), "\x1b[201~")
}

// Screen returns the lines that have scrolled away and those on show, without
// styles and trailing blanks.
func (p *Terminal) Screen() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var lines []string
	for _, line := range p.screen.Scrollback().Lines() {
		lines = append(lines, line.String())
	}
	lines = append(lines, strings.Split(p.screen.String(), "\n")...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// Raw returns every byte that the program has written to the terminal.
func (p *Terminal) Raw() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.raw.String()
}

// Expect waits until [Terminal.Screen] holds text. The screen is taken to end
// in "\n", and so "\n>\n" finds an empty prompt on the last line.
func (p *Terminal) Expect(text string) {
	p.t.Helper()
	p.Until("the screen shows "+text, func(screen string) bool {
		return strings.Contains(screen+"\n", text)
	})
}

// Until waits until the screen meets a condition, which goal puts in words.
func (p *Terminal) Until(goal string, met func(screen string) bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !met(p.Screen()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting until %s; the screen is:\n%s", goal, p.Screen())
		}
	}
}

// Wait waits for the program to end and returns its exit status. It fails the
// test if the terminal was not left as it was found.
func (p *Terminal) Wait() int {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for _, done := range []chan struct{}{p.exited, p.drained} {
		select {
		case <-done:
		case <-ctx.Done():
			p.t.Fatalf("the program did not end; the screen is:\n%s", p.Screen())
		}
	}
	if modes, err := term.GetState(int(p.keyboard.Fd())); err == nil && !reflect.DeepEqual(modes, p.modes) {
		p.t.Error("the program left the terminal's modes changed")
	}
	if p.screen.CursorHidden() || p.screen.IsAltScreen() {
		p.t.Error("the program left the cursor hidden or the alternate screen on")
	}
	return p.cmd.ProcessState.ExitCode()
}
