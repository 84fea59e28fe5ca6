package chat

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

// A reader is a subscriber that never polls.
type reader struct {
	*mcp.ClientSession
	pushes chan struct{}
}

func subscribe(t *testing.T, version, url string) reader {
	t.Helper()
	r := reader{pushes: make(chan struct{}, 1)}
	r.ClientSession = servertest.Client{Version: version, Options: &mcp.ClientOptions{
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) {
			select {
			case r.pushes <- struct{}{}:
			default:
			}
		},
	}}.Dial(t, url)
	if err := r.Subscribe(t.Context(), &mcp.SubscribeParams{URI: messagesURI}); err != nil {
		t.Fatal(err)
	}
	return r
}

// hears sends until a push arrives, as Subscribe can return before it takes effect.
func (r reader) hears(t *testing.T, sender *mcp.ClientSession) {
	t.Helper()
	for deadline := time.After(patience); ; {
		send(t, sender, draft{User: "ada", Text: "anyone there?"})
		select {
		case <-r.pushes:
			return
		case <-time.After(2 * neighbourPoll):
		case <-deadline:
			t.Fatal("no push arrived")
		}
	}
}

func TestSubscribersHearOfMessagesFromEveryServerOfTheFile(t *testing.T) {
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		for _, own := range []bool{true, false} {
			t.Run(fmt.Sprint(version, " own server ", own), func(t *testing.T) {
				path := newPath(t)
				r := subscribe(t, version, servertest.Listen(t, serve(t, path), mcpserver.HTTPOptions{}))
				if own {
					r.hears(t, r.ClientSession)
				} else {
					r.hears(t, connect(t, path))
				}
			})
		}
	}
}

// The stalled reader has a pipe with no buffer, so the first push to it blocks
// for good. Whatever waited for it would never finish.
func TestAReaderThatStopsReadingSlowsNobody(t *testing.T) {
	service := serve(t, newPath(t))
	url := servertest.Listen(t, service, mcpserver.HTTPOptions{})

	serverIn, requests := io.Pipe()
	replies, serverOut := io.Pipe()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = mcpserver.ServeStdio(t.Context(), service, serverIn, serverOut, zap.NewNop()) // its last write fails
	}()
	t.Cleanup(func() { requests.Close(); replies.Close(); <-served })
	fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":%q}}`+"\n", messagesURI)
	buffer := make([]byte, 4096)
	read := func() string {
		n, _ := replies.Read(buffer)
		return string(buffer[:n])
	}
	if reply := read(); !strings.Contains(reply, `"result"`) {
		t.Fatalf("subscribing gave %s", reply)
	}

	r := subscribe(t, servertest.Current, url)
	r.hears(t, r.ClientSession)
	for range 100 {
		send(t, r.ClientSession, draft{User: "ada", Text: "news"})
		select {
		case <-r.pushes:
		case <-time.After(patience):
			t.Fatal("the pushes stopped")
		}
	}
	if push := read(); !strings.Contains(push, "notifications/resources/updated") {
		t.Errorf("the stalled reader, reading again, got %s", push)
	}
}
