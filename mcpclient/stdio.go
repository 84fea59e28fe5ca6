package mcpclient

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A stdioLink is a child that is spoken to over its stdin and stdout.
type stdioLink struct {
	child  *Child
	output tail
}

func startStdio(target Target) (*stdioLink, error) {
	link := &stdioLink{}
	var err error
	link.child, err = target.Start(&link.output)
	return link, err
}

func (l *stdioLink) transport() mcp.Transport {
	lines := bufio.NewScanner(l.child.Stdout)
	lines.Buffer(make([]byte, 64<<10), maxMessageBytes)
	return &mcp.IOTransport{
		Reader:        &messageReader{Closer: l.child.Stdout, lines: lines, other: &l.output},
		Writer:        l.child.Stdin,
		MaxLineLength: -1, // the scanner has the limit
	}
}

// explain adds what the child said to err, which is often a bare EOF.
func (l *stdioLink) explain(err error) error {
	if !isBadMessage(err) && !isSilence(err) && l.child.exitsWithin(2*stopGrace) {
		err = fmt.Errorf("it ended (%s)", l.child.Wait())
	}
	if said := l.output.String(); said != "" {
		err = fmt.Errorf("%w; its last output:\n%s", err, said)
	}
	return err
}

// messageReader passes on the lines that are JSON-RPC. Many servers also print
// banners and logs on stdout, any of which would end the connection.
type messageReader struct {
	io.Closer
	lines   *bufio.Scanner
	other   io.Writer
	pending []byte
}

func (r *messageReader) Read(p []byte) (int, error) {
	for len(r.pending) == 0 {
		if !r.lines.Scan() {
			if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
				return 0, errTooLarge
			}
			return 0, io.EOF
		}
		line := bytes.TrimPrefix(bytes.TrimSpace(r.lines.Bytes()), []byte("\ufeff"))
		isRPC, err := holdsJSONRPC(line)
		if isRPC {
			r.pending = line
		} else if len(line) > 0 {
			fmt.Fprintf(r.other, "%s\n", line)
		}
		if err != nil {
			return 0, errNotJSON
		}
	}
	n := copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// holdsJSONRPC tells a message, or a batch of them, from a log record that
// quotes one. It fails on a line that starts as a message and is not JSON.
func holdsJSONRPC(line []byte) (bool, error) {
	type message struct{ JSONRPC string }
	switch {
	case !bytes.Contains(line, []byte(`"jsonrpc"`)):
		return false, nil
	case line[0] == '{':
		var single message
		err := json.Unmarshal(line, &single)
		return single.JSONRPC != "", err
	default: // a log line may well start with "[", so it need not be JSON
		var batch []message
		return json.Unmarshal(line, &batch) == nil && len(batch) > 0 && batch[0].JSONRPC != "", nil
	}
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

const (
	tailBytes = 4 << 10
	tailLines = 20
)

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(0, len(p)-tailBytes):]...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(p), nil
}

// String returns the last lines, indented.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(string(t.text))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-tailLines):], "\n  ")
}

// isPipeError reports whether err comes from a child's closed stdin or stdout.
func isPipeError(err error) bool {
	_, failedWrite := errors.AsType[*fs.PathError](err)
	return failedWrite || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isBadMessage(err)
}

// isBadMessage reports whether we closed the connection because of what the child sent.
func isBadMessage(err error) bool { return errors.Is(err, errTooLarge) || errors.Is(err, errNotJSON) }
