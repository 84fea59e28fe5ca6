package mcpserver

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxSessions     = 1000
	sessionIdleTime = 30 * time.Minute
)

// A sessionTable bounds the HTTP sessions of legacy clients, many of which
// leave without a word. The SDK's own timeout would also end a session that is
// quietly listening, and sets no limit on their number.
type sessionTable struct {
	limit int

	mu   sync.Mutex
	byID map[string]*session
}

type session struct {
	*mcp.ServerSession
	requests int // in progress, open streams included
	lastUsed time.Time
}

func newSessionTable(limit int) *sessionTable {
	return &sessionTable{limit: limit, byID: map[string]*session{}}
}

// admit enters each session as it shakes hands.
func (t *sessionTable) admit(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		opening, ok := req.GetSession().(*mcp.ServerSession)
		if ok && method == methodInitialize && opening.ID() != "" && !t.add(opening) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the server has as many clients as it can take; try again later"}
		}
		return next(ctx, method, req)
	}
}

// add makes room by ending the session that has been idle longest, so that
// clients that vanished never lock new ones out. It fails if none is idle.
func (t *sessionTable) add(opening *mcp.ServerSession) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[opening.ID()] != nil {
		return true
	}
	if len(t.byID) >= t.limit {
		var oldest *session
		for _, s := range t.byID {
			if s.requests == 0 && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
				oldest = s
			}
		}
		if oldest == nil {
			return false
		}
		t.end(oldest)
	}
	t.byID[opening.ID()] = &session{ServerSession: opening, lastUsed: time.Now()}
	return true
}

// track counts a session as in use while one of its requests is.
func (t *sessionTable) track(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get("Mcp-Session-Id")
		t.use(id, +1)
		defer t.use(id, -1)
		next.ServeHTTP(w, r)
		if r.Method == http.MethodDelete {
			t.mu.Lock()
			defer t.mu.Unlock()
			if s := t.byID[id]; s != nil {
				t.end(s)
			}
		}
	})
}

func (t *sessionTable) use(id string, change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.byID[id]; s != nil {
		s.requests += change
		s.lastUsed = time.Now()
	}
}

// endIdle ends the sessions that have not been used since the given time.
func (t *sessionTable) endIdle(since time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byID {
		if s.requests == 0 && !s.lastUsed.After(since) {
			t.end(s)
		}
	}
}

func (t *sessionTable) end(s *session) {
	delete(t.byID, s.ID())
	go s.Close() // which waits for the session's calls
}
