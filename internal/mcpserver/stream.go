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

	methodHeader  = "Mcp-Method"
	versionHeader = "Mcp-Protocol-Version"
)

// withStreams drops clients that stop reading. It also ends the streams that
// only carry notifications when serving ends, or shutdown would wait for them.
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
		stream := &streamWriter{ResponseWriter: w, control: http.NewResponseController(w)}
		defer stream.extendDeadline() // net/http writes the end of the response after we return
		next.ServeHTTP(stream, r)
	})
}

// A streamWriter limits the time of each write rather than of the whole
// response, which may be a stream that lasts for days.
type streamWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w *streamWriter) extendDeadline() {
	_ = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)) // a dead connection fails the write too
}

func (w *streamWriter) Write(p []byte) (int, error) {
	total := 0
	for piece := range slices.Chunk(p, stallBytes) {
		w.extendDeadline()
		n, err := w.ResponseWriter.Write(piece)
		total += n
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// Unwrap lets the SDK flush.
func (w *streamWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
