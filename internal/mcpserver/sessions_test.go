package mcpserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

// sessionServer serves a table of two sessions, and returns a way to open one.
func sessionServer(t *testing.T) (*sessionTable, func(listening bool) (*mcp.ClientSession, error)) {
	table := newSessionTable(2)
	server := httptest.NewServer(bothEras(Service{Shared: New("test", nil)}, table, zap.NewNop()))
	t.Cleanup(server.Close)
	return table, func(listening bool) (*mcp.ClientSession, error) {
		transport := &mcp.StreamableClientTransport{Endpoint: server.URL, DisableStandaloneSSE: !listening, MaxRetries: -1}
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		if err == nil {
			t.Cleanup(func() { session.Close() })
		}
		return session, err
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s: still not so", what)
		}
	}
}

func TestIdleSessionMakesWayAndAListenerDoesNot(t *testing.T) {
	table, open := sessionServer(t)
	listener, err := open(true)
	if err != nil {
		t.Fatal(err)
	}
	idle, err := open(false)
	if err != nil {
		t.Fatal(err)
	}
	var newcomer *mcp.ClientSession
	eventually(t, "a newcomer gets in", func() bool { newcomer, err = open(true); return err == nil })
	eventually(t, "the idle session has ended", func() bool { return idle.Ping(t.Context(), nil) != nil })
	if _, err := open(false); err == nil {
		t.Error("a third listener got in")
	}
	table.endIdle(time.Now())
	if err := listener.Ping(t.Context(), nil); err != nil {
		t.Errorf("the listener lost its session: %v", err)
	}
	newcomer.Close()
	eventually(t, "a session that said goodbye has made way", func() bool { _, err := open(false); return err == nil })
}

func TestIdleSessionsExpire(t *testing.T) {
	table, open := sessionServer(t)
	idle, err := open(false)
	if err != nil {
		t.Fatal(err)
	}
	table.endIdle(time.Now().Add(-sessionIdleTime))
	if err := idle.Ping(t.Context(), nil); err != nil {
		t.Fatalf("a fresh session expired: %v", err)
	}
	eventually(t, "the session has ended", func() bool {
		table.endIdle(time.Now())
		return idle.Ping(t.Context(), nil) != nil
	})
}

type deadlineRecorder struct {
	*httptest.ResponseRecorder
	deadlines int
}

func (r *deadlineRecorder) SetWriteDeadline(time.Time) error {
	r.deadlines++
	return nil
}

func TestSlowReaderGetsTimeForEachPiece(t *testing.T) {
	recorder := &deadlineRecorder{ResponseRecorder: httptest.NewRecorder()}
	withStreams(context.Background(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if n, err := w.Write(make([]byte, 10*stallBytes)); n != 10*stallBytes || err != nil {
			t.Errorf("wrote %d bytes: %v", n, err)
		}
	})).ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/mcp", nil))
	if recorder.deadlines < 10 {
		t.Errorf("ten pieces got %d deadlines", recorder.deadlines)
	}
}
