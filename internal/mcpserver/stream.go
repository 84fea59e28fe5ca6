package mcpserver

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	// A client that takes longer than stallTimeout to accept stallBytes has
	// stopped reading, and loses its connection.
	stallTimeout = 10 * time.Second
	stallBytes   = 64 << 10

	methodHeader        = "Mcp-Method"
	versionHeader       = "Mcp-Protocol-Version"
	firstWithoutBatches = "2025-06-18"
)

// withStreams keeps responses from outstaying their use: it drops clients that
// stop reading, and ends the streams that only listen as soon as serving ends.
func withStreams(serving context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get(methodHeader) == methodListen {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			r = r.WithContext(ctx)
			// The SDK leaves this off a legacy stream, which nginx would then hold back.
			w.Header().Set("X-Accel-Buffering", "no")
		}
		stream := &streamWriter{
			ResponseWriter: w,
			control:        http.NewResponseController(w),
			oneReply:       r.Method == http.MethodPost && r.Header.Get(versionHeader) >= firstWithoutBatches,
		}
		defer stream.renew() // for what net/http writes last
		next.ServeHTTP(stream, r)
	})
}

// A streamWriter limits the time of each write rather than of the whole
// response, which may be a stream that lasts for days.
type streamWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	// oneReply says that a reply ends the stream, which holds nothing so far.
	oneReply bool
}

func (w *streamWriter) renew() {
	_ = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)) // a dead connection fails the write too
}

func (w *streamWriter) Write(p []byte) (int, error) {
	// Most streams are the reply alone. With its length known, it goes out in
	// half as many packets as it would in chunks.
	if w.oneReply && isReplyEvent(p) {
		w.Header().Set("Content-Length", strconv.Itoa(len(p)))
	}
	w.oneReply = false

	total := 0
	for piece := range slices.Chunk(p, stallBytes) {
		w.renew()
		n, err := w.ResponseWriter.Write(piece)
		total += n
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// isReplyEvent recognises a whole server-sent event that holds a result.
func isReplyEvent(event []byte) bool {
	rest, ok := bytes.CutPrefix(event, []byte("event: message\ndata: "+`{"jsonrpc":"2.0","id":`))
	_, rest, _ = bytes.Cut(rest, []byte(","))
	return ok && bytes.HasPrefix(rest, []byte(`"result":`)) && bytes.HasSuffix(rest, []byte("\n\n"))
}

// Unwrap lets the SDK flush.
func (w *streamWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
