package mcpserver

import (
	"context"
	"net/http"
	"slices"
	"time"
)

const (
	// A client that takes longer than stallTimeout to accept stallBytes has
	// stopped reading, and loses its connection.
	stallTimeout = 10 * time.Second
	stallBytes   = 64 << 10
)

// withStreams keeps responses from outstaying their use: it drops clients that
// stop reading, and ends the streams that only listen as soon as serving ends.
func withStreams(serving context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == methodListen {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			r = r.WithContext(ctx)
			// The SDK leaves this off a legacy stream, which nginx would then hold back.
			w.Header().Set("X-Accel-Buffering", "no")
		}
		timed := deadlineWriter{w, http.NewResponseController(w)}
		defer timed.renew() // for what net/http writes last
		next.ServeHTTP(timed, r)
	})
}

// A deadlineWriter limits the time of each write rather than of the whole
// response, which may be a stream that lasts for days.
type deadlineWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w deadlineWriter) renew() {
	_ = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)) // a dead connection fails the write too
}

func (w deadlineWriter) Write(p []byte) (int, error) {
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

// Unwrap lets the SDK flush.
func (w deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
