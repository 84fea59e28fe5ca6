package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"docagent/internal/ptytest"
)

// echoLines numbers each entry and prints it quoted, until Ctrl-D.
func echoLines() {
	var editor Editor
	for n := 1; ; n++ {
		line, err := editor.ReadLine(context.Background(), fmt.Sprintf("%d> ", n))
		switch {
		case errors.Is(err, io.EOF):
			return
		case errors.Is(err, ErrInterrupt):
			editor.Println("interrupted")
		case len(line) > 60:
			editor.Println(fmt.Sprintf("got %d bytes", len(line)))
		default:
			editor.Println(fmt.Sprintf("got %q", line))
		}
	}
}

func TestEditorEditsAndRemembers(t *testing.T) {
	p := atTerminal(t, echoLines)
	p.Expect("1>")
	p.Type("日本x語", ptytest.Left, ptytest.Backspace, ptytest.Enter)
	p.Expect("1> 日本語\ngot \"日本語\"\n2>")
	p.Type("draft", ptytest.Up, ptytest.Down, "!", ptytest.Enter)
	p.Expect("got \"draft!\"\n3>")
	p.Type(ptytest.Up, ptytest.Up, ptytest.Up, "?", ptytest.Enter)
	p.Expect("got \"日本語?\"\n4>")
	p.Type("never mind", ptytest.CtrlC)
	p.Expect("interrupted\n5>")
	p.Type(ptytest.CtrlD)
	if status := p.Wait(); status != 0 {
		t.Errorf("status %d", status)
	}
}

func TestEditorKeepsWhatIsTypedAhead(t *testing.T) {
	p := atTerminal(t, echoLines)
	p.Expect("1>")
	p.Type("one\rtwo\rthree\rfo")
	p.Expect("4> fo")
	p.Type("ur\r")
	for _, word := range []string{"one", "two", "three", "four"} {
		p.Expect(fmt.Sprintf("got %q", word))
	}
}

func TestEditorTakesAPasteAsOneEntry(t *testing.T) {
	p := atTerminal(t, echoLines)
	p.Expect("1>")
	p.Paste("a\nb")
	p.Type(ptytest.Enter)
	p.Expect("1> a\n   b\ngot \"a\\nb\"\n2>")

	tall := strings.Repeat("a line of the paste\n", 200) + "the end"
	p.Paste(tall)
	p.Expect("the end")
	p.Type(ptytest.Enter)
	p.Expect(fmt.Sprintf("got %d bytes\n3>", len(tall)))
	if n := strings.Count(p.Screen(), "a line of the paste"); n != 200 {
		t.Errorf("the 200 pasted lines show as %d", n)
	}

	p.Paste("\n")
	p.Paste(strings.Repeat("\n", maxPasteLines-1))
	p.Expect("not pasted: the limit is")
}

func TestEditorPrintsAboveTheLineBeingTyped(t *testing.T) {
	p := atTerminal(t, func() {
		editor := Editor{Erase: true}
		ctx, cancel := context.WithCancel(context.Background())
		typed := func() bool {
			screen, _ := theTerminal()
			screen.mu.Lock()
			defer screen.mu.Unlock()
			line, ok := screen.widget.(*editedLine)
			return ok && strings.HasSuffix(line.input.Value(), ".")
		}
		go func() {
			for !typed() {
				time.Sleep(time.Millisecond)
			}
			editor.Println("first\nsecond")
			for typed() {
				time.Sleep(time.Millisecond)
			}
			cancel()
		}()
		_, err := editor.ReadLine(ctx, "> ")
		fmt.Println(err)
	})
	p.Expect(">")
	p.Type(strings.Repeat("宽", 50), ".")
	p.Expect("first\nsecond\n> " + strings.Repeat("宽", 38))
	if n := strings.Count(p.Screen(), "宽"); n != 50 {
		t.Errorf("50 characters show as %d:\n%s", n, p.Screen())
	}
	p.Type("x")
	p.Wait()
	if got, want := p.Screen(), "first\nsecond\ncontext canceled"; got != want {
		t.Errorf("the screen is %q, want %q", got, want)
	}
}
