package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"docagent/internal/mcpserver/servertest"
)

func handshakeFor(version string) string {
	return strings.Replace(initialize, "2024-11-05", version, 1)
}

func batchOf(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func TestABatchGetsOneArrayOfReplies(t *testing.T) {
	for _, test := range []struct {
		name, batch string
		want        []string // a part of each reply in the array
	}{
		{"calls", batchOf(callLine(1, "add"), callLine(2, "count")), []string{"added 1", "count 1"}},
		{"a notification and a call", batchOf(initialized, callLine(1, "count")), []string{"count 0"}},
		{"notifications alone", batchOf(initialized), nil},
		{"bad members", batchOf("7", "[]", callLine(1, "count")), []string{`"id":null,"error"`, `"id":null,"error"`, "count 0"}},
		{"a second handshake", batchOf(initialize), []string{"cannot be part of a batch"}},
		{"a cancelled member", batchOf(callLine(1, "count"), callLine(2, "wait"), cancelLine(2)), []string{"count 0"}},
		{"every member cancelled", batchOf(callLine(1, "wait"), cancelLine(1)), nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			service := shared()
			addTool(service.Shared, "wait", func(ctx context.Context) string { <-ctx.Done(); return "too late" })
			got := servertest.Pipe(t, service, handshakeFor("2025-03-26"), test.batch, `{"jsonrpc":"2.0","id":"last","method":"ping"}`)
			if len(got) != 2+min(len(test.want), 1) || !strings.Contains(got[0], "2025-03-26") || !strings.Contains(got[len(got)-1], `"last"`) {
				t.Fatalf("got %q", got)
			}
			if test.want == nil {
				return
			}
			var replies []json.RawMessage
			holds := func(reply json.RawMessage, part string) bool { return strings.Contains(string(reply), part) }
			if err := json.Unmarshal([]byte(got[1]), &replies); err != nil || !slices.EqualFunc(replies, test.want, holds) {
				t.Errorf("got %s (%v), want %q", got[1], err, test.want)
			}
		})
	}
}

func TestABatchThatCannotBeServedGetsOneError(t *testing.T) {
	call := callLine(1, "count")
	for _, test := range []struct{ version, batch, want string }{
		{"2025-06-18", batchOf(call), "needs a handshake for protocol version 2025-03-26"},
		{"2020-01-01", batchOf(call), "needs a handshake for protocol version 2025-03-26"},
		{"2025-03-26", batchOf(), "1 to 1000 messages"},
		{"2025-03-26", batchOf(slices.Repeat([]string{call}, 1001)...), "1 to 1000 messages"},
	} {
		got := servertest.Pipe(t, shared(), handshakeFor(test.version), test.batch)
		if len(got) != 2 || !strings.HasPrefix(got[1], `{"jsonrpc":"2.0","id":null,"error":{"code":-32600`) || !strings.Contains(got[1], test.want) {
			t.Errorf("under %s, %.40s gave %.300q", test.version, test.batch, got)
		}
	}
}
