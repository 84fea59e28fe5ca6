package mcpclient

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// A request is one that we have sent, and to which the server may respond
// with progress and with questions of its own before it replies.
type request struct {
	ctx     context.Context
	session *session
	// token identifies the request in progress notifications.
	token  string
	dog    *watchdog
	unbind func() bool

	// questions counts what the server has asked on this request's behalf.
	questions int
	// failure is why one of those could not be answered.
	failure atomic.Pointer[error]
}

func (r *request) inputFailure() error {
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// requestList holds the requests in flight, oldest first.
type requestList struct {
	mu   sync.Mutex
	open []*request
	sent int
}

type requestKey struct{}

func (s *Server) begin(ctx context.Context, current *session) *request {
	r := &request{session: current}
	r.ctx, r.dog = watch(context.WithValue(ctx, requestKey{}, r), s.options.Timeout)
	r.unbind = context.AfterFunc(s.life, r.dog.stop)

	s.requests.mu.Lock()
	defer s.requests.mu.Unlock()
	s.requests.sent++
	r.token = strconv.Itoa(s.requests.sent)
	s.requests.open = append(s.requests.open, r)
	return r
}

func (s *Server) finish(r *request) {
	r.unbind()
	r.dog.stop()

	s.requests.mu.Lock()
	defer s.requests.mu.Unlock()
	s.requests.open = slices.DeleteFunc(s.requests.open, func(open *request) bool { return open == r })
}

func (l *requestList) withToken(token any) *request {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.open, func(r *request) bool { return r.token == token }); i >= 0 {
		return l.open[i]
	}
	return nil
}

// behind returns the request on whose behalf the server asks a question, or
// nil if none is open. In the modern era ctx is that request's. A legacy server
// does not say, so the oldest of those that have asked least stands in.
func (l *requestList) behind(ctx context.Context) *request {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) == 0 {
		return nil
	}
	r, _ := ctx.Value(requestKey{}).(*request)
	if !slices.Contains(l.open, r) {
		r = slices.MinFunc(l.open, func(a, b *request) int { return a.questions - b.questions })
	}
	r.questions++
	return r
}
