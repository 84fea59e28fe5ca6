package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// maxReplyBytes bounds a response; a reply of 65,536 tokens streams in about 16 MB.
const maxReplyBytes = 64 << 20

var errNotAStream = errors.New("its reply is not a chat completion")

// dataLines passes on only the data lines of an event stream. It fails on an
// error event, and on an end without [DONE]: go-openai takes both for success.
type dataLines struct {
	io.Closer
	source  *bufio.Reader
	header  http.Header
	pending []byte
	started bool
	done    bool
}

func newDataLines(response *http.Response) *dataLines {
	return &dataLines{Closer: response.Body, source: bufio.NewReader(response.Body), header: response.Header}
}

func (d *dataLines) Read(p []byte) (int, error) {
	for len(d.pending) == 0 {
		if d.done {
			return 0, io.EOF
		}
		if err := d.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

func (d *dataLines) next() error {
	raw, err := d.source.ReadBytes('\n')
	line := bytes.TrimSpace(raw)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	data = bytes.TrimSpace(data)
	switch {
	case isData && string(data) == "[DONE]":
		d.pending, d.done = []byte("data: [DONE]\n"), true
		return nil
	case isData && len(data) > 0 && (err == nil || json.Valid(data)):
		d.started = true
		return d.pass(data)
	case !d.started && len(line) > 0 && bytes.ContainsAny(line[:1], "{[<"):
		return d.passWhole(raw)
	default:
		return err
	}
}

// passWhole accepts a plain reply from a server that does not stream, as one chunk.
func (d *dataLines) passWhole(start []byte) error {
	rest, err := io.ReadAll(d.source)
	var whole bytes.Buffer
	if err != nil || json.Compact(&whole, append(start, rest...)) != nil {
		return cmp.Or(err, errNotAStream)
	}
	if err := d.pass(whole.Bytes()); err != nil {
		return err
	}
	d.pending, d.done = append(d.pending, "data: [DONE]\n"...), true
	return nil
}

func (d *dataLines) pass(data []byte) error {
	if bytes.Contains(data, []byte(`"error"`)) {
		if failure, ok := decodeError(data); ok {
			failure.header = d.header
			return failure
		}
	}
	d.pending = append(append([]byte("data: "), data...), '\n')
	return nil
}
