package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"docagent/internal/mcpserver/chat/chattest"
	"docagent/internal/mcpserver/servertest"
	"docagent/internal/testbin"
)

// A ledger records the number that each text was acknowledged with.
type ledger struct{ numbers sync.Map }

func (l *ledger) send(ctx context.Context, session *mcp.ClientSession, d draft) error {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "send_message", Arguments: json.RawMessage(encode(d))})
	if err != nil {
		return err
	}
	sent, err := structured[receipt](result)
	if err == nil {
		l.numbers.Store(d.Text, sent.Number)
	}
	return err
}

// check finds every acknowledged text in the history, under its number.
func (l *ledger) check(t *testing.T, stored []message, want int) {
	t.Helper()
	acknowledged := 0
	for text, number := range l.numbers.Range {
		acknowledged++
		if i := int(number.(int64)) - 1; i >= len(stored) || stored[i].Text != text {
			t.Fatalf("%q was acknowledged as message %d, and is not there", text, number)
		}
	}
	if acknowledged != want {
		t.Errorf("%d messages were acknowledged, want %d", acknowledged, want)
	}
}

func TestNoAcknowledgedMessageIsLostToAKill(t *testing.T) {
	const clients, each = 50, 200
	server := chattest.Start(t, t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()

	var (
		book           ledger
		sent, failures atomic.Int64
		senders        errgroup.Group
	)
	halfway := make(chan struct{})
	for client := range clients {
		// Each has connections of its own.
		transport := &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: &http.Transport{}}}
		senders.Go(func() error {
			var session *mcp.ClientSession
			for i := 0; i < each && ctx.Err() == nil; {
				d := draft{User: fmt.Sprint("client ", client), Text: fmt.Sprint(client, " says ", i)}
				d.RetryKey = d.Text
				var err error
				if session == nil {
					session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil)
				}
				if err == nil {
					err = book.send(ctx, session, d)
				}
				if err != nil {
					failures.Add(1)
					if session != nil {
						session.Close()
					}
					session = nil
					time.Sleep(20 * time.Millisecond)
					continue
				}
				if i++; sent.Add(1) == clients*each/2 {
					close(halfway)
				}
			}
			if session != nil {
				session.Close()
			}
			return ctx.Err()
		})
	}
	select {
	case <-halfway:
	case <-ctx.Done():
	}
	server.Kill()
	server.Restart(t)
	if err := senders.Wait(); err != nil {
		t.Fatalf("after %d messages: %v", sent.Load(), err)
	}
	if failures.Load() == 0 {
		t.Error("no client noticed the kill, so nothing was tested")
	}

	// A second kill leaves only what is on disk.
	server.Kill()
	stored := history(t, connect(t, filepath.Join(server.Dir, FileName)))
	book.check(t, stored, clients*each)
	if len(stored) != clients*each {
		t.Errorf("the retries left %d messages, want %d", len(stored), clients*each)
	}
}

func TestProcessesThatCreateAndWriteOneFileTogetherAgree(t *testing.T) {
	const processes, inFlight, each = 6, 4, 25
	binary, dir := testbin.Path(t), t.TempDir()

	var book ledger
	var servers errgroup.Group
	for process := range processes {
		servers.Go(func() error {
			command := exec.Command(binary, "serve", "chat", "--transport", "stdio")
			command.Dir, command.Env, command.Stderr = dir, testbin.Env(dir), t.Output()
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
			if err != nil {
				return err
			}
			defer session.Close()
			var calls errgroup.Group
			calls.SetLimit(inFlight)
			for i := range inFlight * each {
				calls.Go(func() error {
					return book.send(t.Context(), session, draft{User: "ada", Text: fmt.Sprint(process, " says ", i)})
				})
			}
			return calls.Wait()
		})
	}
	if err := servers.Wait(); err != nil {
		t.Fatal(err)
	}
	stored := history(t, servertest.Client{}.Connect(t, serve(t, filepath.Join(dir, FileName))))
	book.check(t, stored, len(stored))
	if len(stored) != processes*inFlight*each {
		t.Errorf("the history has %d messages", len(stored))
	}
}
