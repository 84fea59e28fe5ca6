package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"docagent/internal/plaintext"
	"docagent/internal/words"
)

const (
	maxPipedBytes = 200_000_000
	// silentPipe is how long a pipe may say nothing before we mention that we are waiting.
	silentPipe = 2 * time.Second
)

// stdinIsOurs reports whether stdin was piped or redirected for us. A file
// that is partly read belongs to a shell loop.
func (a *app) stdinIsOurs() bool {
	info, err := a.stdin.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		position, err := a.stdin.Seek(0, io.SeekCurrent)
		return err == nil && position == 0
	default:
		return info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	}
}

// readStdin reads to the end, however slow the writer, but never waits in silence.
func (a *app) readStdin(ctx context.Context) (string, error) {
	silence := time.AfterFunc(silentPipe, func() { a.warn("waiting for stdin, which has sent nothing so far; pass -n to leave it alone") })
	defer silence.Stop()

	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = readText(a.stdin, maxPipedBytes, func() { silence.Stop() })
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", usageError("stdin: %w (a PDF or Office file goes in a folder for -d; -n leaves stdin alone)", err)
		}
		return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\r\n"), nil
	}
}

type notifyingReader struct {
	io.Reader
	onRead func()
}

func (r notifyingReader) Read(p []byte) (int, error) {
	defer r.onRead()
	return r.Reader.Read(p)
}

// readText reads at most limit bytes of text, in any encoding. It calls onRead after each read.
func readText(file *os.File, limit int64, onRead func()) (string, error) {
	tooLarge := fmt.Errorf("larger than the limit of %s; split it", words.Size(limit))
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge
	}
	text, err := plaintext.ReadAll(notifyingReader{file, onRead}, limit)
	if errors.Is(err, plaintext.ErrTooLarge) {
		err = tooLarge
	}
	return text, err
}
