package chatclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"docagent/agent"
	"docagent/internal/ui"
)

// leaveWait is how long the last lines get to reach the server when a person leaves.
const leaveWait = 2 * time.Second

// Talk shows the room at the terminal and sends what is typed, until Ctrl-C or
// Ctrl-D. If stdout is redirected, it gets a copy of the messages.
func (c *Client) Talk(ctx context.Context, stdout, stderr *ui.Stream) error {
	screen := &screen{editor: ui.Editor{Erase: true}, terminal: stdout}
	if !stdout.TTY {
		screen.terminal, screen.copy = stderr, stdout
	}
	screen.notice(fmt.Sprintf("%s as %s; Enter sends, Ctrl-C leaves", c.server.Target(), c.user))
	follower, err := c.follow(ctx, screen)
	if err != nil {
		return err
	}

	var tasks sync.WaitGroup
	defer tasks.Wait()
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	outbox, unsent := newOutbox(c, screen), make(chan []string, 1)
	tasks.Go(func() { follower.run(working) })
	tasks.Go(func() { unsent <- outbox.run(working) })

	err = screen.readLines(ctx, outbox.add)
	outbox.close()
	defer time.AfterFunc(leaveWait, stop).Stop()
	if texts := <-unsent; len(texts) > 0 {
		for _, text := range texts {
			screen.notice("unconfirmed: " + text)
		}
		return agent.Fail(agent.Unavailable, errors.New("the server did not confirm the messages above; when it is back, send those that are missing"))
	}
	return err
}

// A screen is the display of a terminal, above the line being typed.
type screen struct {
	editor   ui.Editor
	terminal *ui.Stream
	copy     *ui.Stream // may be nil
}

// readLines returns nil when the person leaves.
func (s *screen) readLines(ctx context.Context, entered func(string)) error {
	for {
		line, err := s.editor.ReadLine(ctx, "> ")
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, context.Canceled):
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(line) != "":
			entered(line)
		}
	}
}

func (s *screen) show(messages []message) {
	rendered := make([]string, len(messages))
	for i, m := range messages {
		rendered[i] = render(s.terminal, m)
		if s.copy != nil {
			s.copy.Printf("%s\n", render(s.copy, m))
		}
	}
	s.print(strings.Join(rendered, "\n"))
}

func (s *screen) notice(text string) {
	s.print(s.terminal.Paint(hang(s.terminal, "-- ", printable(text)), color.Faint))
}

// print keeps the terminal from wrapping rows itself, as one that draws some
// emoji wider than we reckon would, right into the margin.
func (s *screen) print(rows string) {
	s.editor.Println(ansi.ResetModeAutoWrap + rows + ansi.SetModeAutoWrap)
}
