package chatclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// restartWait is how long a line waits for a server that has gone away.
const restartWait = 30 * time.Second

// SendLines sends each line that is not blank as soon as it is read. It stops
// at the first that fails, and its error says which.
func (c *Client) SendLines(ctx context.Context, lines *bufio.Scanner) error {
	done := make(chan error, 1)
	go func() { done <- c.sendLines(ctx, lines) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done(): // a read from a quiet pipe cannot be cancelled
		return ctx.Err()
	}
}

func (c *Client) sendLines(ctx context.Context, lines *bufio.Scanner) error {
	number := 1
	for ; lines.Scan(); number++ {
		if err := c.sendLine(ctx, lines.Text()); err != nil {
			return fmt.Errorf("stopped at line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("stopped at line %d: it is too long for a message; send it in parts", number)
	}
	return lines.Err()
}

func (c *Client) sendLine(ctx context.Context, line string) error {
	// One line is too little to tell an encoding by, and a message cannot be taken back.
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return errors.New("it is not UTF-8 or holds a NUL; for text in another encoding, use docagent chat < FILE")
	}
	text := strings.TrimRightFunc(strings.TrimPrefix(line, "\ufeff"), unicode.IsSpace)
	if text == "" {
		return nil
	}
	deadline := time.Now().Add(restartWait)
	return c.send(ctx, text, func() bool { return time.Now().Before(deadline) })
}
