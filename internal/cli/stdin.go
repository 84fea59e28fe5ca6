package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"docagent/internal/plaintext"
	"docagent/localtools"
)

const (
	maxPipedBytes = 200 << 20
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
		text, err = readText(notifyingReader{a.stdin, func() { silence.Stop() }}, maxPipedBytes)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", usageError("stdin: %w; or put the file in a folder for -d, or pass -n to leave stdin alone", err)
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

// readText reads at most limit bytes of text, in any encoding.
func readText(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("larger than the limit of %s; make it smaller", localtools.Size(limit))
	}
	return plaintext.Decode(data)
}
