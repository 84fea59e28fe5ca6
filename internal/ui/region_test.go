package ui

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/creack/pty"

	"docagent/internal/ptytest"
)

func TestAResizeRedrawsWithoutAKey(t *testing.T) {
	p := atTerminal(t, func() {
		screen, _ := theTerminal()
		go func() {
			for shown := false; !shown; time.Sleep(time.Millisecond) {
				screen.mu.Lock()
				shown = screen.widget != nil
				screen.mu.Unlock()
			}
			_ = pty.Setsize(os.Stdin, &pty.Winsize{Cols: 30, Rows: ptytest.Rows})
		}()
		_, _ = new(Menu).Choose(context.Background(), []Choice{{"echo", "sends back what it is given"}})
	})
	p.Expect("echo  sends back what it…")
}

func TestANarrowerScreenHasMoreRowsToErase(t *testing.T) {
	r := region{rows: []string{strings.Repeat("x", 60), "", strings.Repeat("宽", 20)}, cursor: tea.Position{X: 40, Y: 2}}
	for width, want := range map[int]int{80: 2, 60: 2, 59: 3, 40: 3, 39: 4, 20: 5} {
		if got := r.rowsAboveCursor(width); got != want {
			t.Errorf("at %d columns the cursor is %d rows down, want %d", width, got, want)
		}
	}
}

func TestADumbTerminalGetsNoEscapeSequences(t *testing.T) {
	p := atTerminal(t, func() {
		t.Setenv("TERM", "dumb")
		ctx := context.Background()
		line, _ := new(Editor).ReadLine(ctx, "> ")
		chosen, _ := new(Menu).Choose(ctx, []Choice{{Name: "one"}, {Name: "two"}})
		filled, _ := Arguments(ctx, []byte(`{"properties":{"n":{"type":"integer"}}}`))
		yes, _ := Confirm(ctx, "Sure?")
		fmt.Println(line, chosen, string(filled), yes)
	})
	p.Expect(">")
	p.Type("help")
	p.Expect("> help")
	p.Type(ptytest.Backspace, ptytest.Backspace)
	p.Expect("> he\n")
	p.Type("y\r", ptytest.Down)
	p.Expect("> two")
	p.Type("\r7\r")
	p.Expect("y or n")
	p.Type("y\r")
	p.Expect(`hey 1 {"n":7} true`)
	p.Wait()
	if raw := p.Raw(); strings.Contains(raw, "\x1b") || !strings.HasPrefix(p.Screen(), "> hey\n") {
		t.Errorf("the terminal was sent %q", raw)
	}
}
