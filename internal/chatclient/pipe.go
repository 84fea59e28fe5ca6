package chatclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// restartWait is how long a line waits for a server that has gone away.
	restartWait = 30 * time.Second
	// maxLineBytes bounds our memory; the server's limit on a message is lower.
	maxLineBytes = 1 << 20
)

// SendLines sends each line that is not blank as soon as it is read. It stops
// at the first that fails, and its error says which.
func (c *Client) SendLines(ctx context.Context, in io.Reader) error {
	done := make(chan error, 1)
	go func() { done <- c.sendLines(ctx, in) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done(): // a read from a quiet pipe cannot be cancelled
		return ctx.Err()
	}
}

func (c *Client) sendLines(ctx context.Context, in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		if err := c.sendLine(ctx, lines.Text()); err != nil {
			return fmt.Errorf("stopped at line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("stopped at line %d: it is longer than 1 MB; send it in parts", number)
	}
	return lines.Err()
}

func (c *Client) sendLine(ctx context.Context, line string) error {
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return errors.New("it is not UTF-8 or holds a NUL; for text in another encoding, use docagent chat < FILE")
	}
	// A lone carriage return ends a line too.
	for text := range strings.SplitSeq(strings.TrimPrefix(line, "\ufeff"), "\r") {
		if text = strings.TrimRightFunc(text, unicode.IsSpace); text == "" {
			continue
		}
		deadline := time.Now().Add(restartWait)
		if err := c.send(ctx, text, func() bool { return time.Now().Before(deadline) }); err != nil {
			return err
		}
	}
	return nil
}
