package mcpserver_test

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

func TestStalledSubscriberHoldsUpNobody(t *testing.T) {
	inEachEra(t, func(t *testing.T, version string) {
		service := shared()

		// A pipe has no buffer, so this subscriber stalls at the first update.
		in, feed := io.Pipe()
		stalled, out := io.Pipe()
		defer feed.Close()
		defer stalled.Close()
		go func() { _ = mcpserver.ServeStdio(t.Context(), service, in, out, zap.NewNop()) }()
		if _, err := io.WriteString(feed, `{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"`+newsURI+`"}}`+"\n"); err != nil {
			t.Fatal(err)
		}
		if reply, err := bufio.NewReader(stalled).ReadString('\n'); !strings.Contains(reply, `"result"`) {
			t.Fatalf("subscribing gave %q, %v", reply, err)
		}

		heard := make(chan struct{}, 1000)
		session := servertest.Client{Version: version, Options: &mcp.ClientOptions{
			ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { heard <- struct{}{} },
		}}.Dial(t, servertest.Listen(t, service, mcpserver.HTTPOptions{}))
		if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: newsURI}); err != nil {
			t.Fatal(err)
		}
		// Subscribe returns before the server has heard of it, so keep sending.
		for deadline := time.Now().Add(30 * time.Second); len(heard) < 20; time.Sleep(time.Millisecond) {
			if err := service.Shared.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: newsURI}); err != nil || time.Now().After(deadline) {
				t.Fatalf("only %d updates arrived: %v", len(heard), err)
			}
		}
	})
}
