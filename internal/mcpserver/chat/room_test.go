package chat

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = time.Minute

func newPath(t *testing.T) string {
	return filepath.Join(t.TempDir(), FileName)
}

func serve(t *testing.T, path string) mcpserver.Service {
	t.Helper()
	room, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := room.Close(); err != nil {
			t.Error(err)
		}
	})
	return mcpserver.Service{Shared: room.Server}
}

func connect(t *testing.T, path string) *mcp.ClientSession {
	t.Helper()
	return servertest.Client{}.Connect(t, serve(t, path))
}

// call returns a tool's structured content and its text.
func call[T any](t *testing.T, session *mcp.ClientSession, tool, arguments string) (T, string) {
	t.Helper()
	result := servertest.Call(t, session, tool, arguments)
	value, err := structured[T](result)
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return value, servertest.Text(result)
}

func structured[T any](result *mcp.CallToolResult) (value T, err error) {
	if result.IsError {
		return value, fmt.Errorf("the tool failed: %s", servertest.Text(result))
	}
	err = json.Unmarshal([]byte(encode(result.StructuredContent)), &value)
	return value, err
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func send(t *testing.T, session *mcp.ClientSession, d draft) int64 {
	t.Helper()
	sent, _ := call[receipt](t, session, "send_message", encode(d))
	return sent.Number
}

// history pages through the whole room, and checks that its numbers have no gap.
func history(t *testing.T, session *mcp.ClientSession) (all []message) {
	t.Helper()
	for {
		next, text := call[page](t, session, "get_messages_since", fmt.Sprintf(`{"since":%d}`, len(all)))
		for _, m := range next.Messages {
			if all = append(all, m); m.Number != int64(len(all)) {
				t.Fatalf("message %d has the number %d", len(all), m.Number)
			}
		}
		if int64(len(all)) == next.Total {
			return all
		}
		if hint := fmt.Sprintf("since=%d.", len(all)); len(next.Messages) == 0 || !strings.HasSuffix(text, hint) {
			t.Fatalf("a page of %d messages does not end in %q", len(next.Messages), hint)
		}
	}
}

func TestToolDefinitions(t *testing.T) {
	servertest.SnapshotTools(t, connect(t, newPath(t)), "testdata/tools.json")
}

func TestEveryListThatIsAnsweredIsDeclared(t *testing.T) {
	got := encode(connect(t, newPath(t)).InitializeResult().Capabilities)
	if want := `{"prompts":{},"resources":{"subscribe":true},"tools":{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSendAndRead(t *testing.T) {
	session := connect(t, newPath(t))
	if empty, text := call[page](t, session, "get_recent_messages", `{}`); empty.Messages == nil || text != "No messages to show; the room has 0." {
		t.Errorf("an empty room gave %+v and %q", empty, text)
	}

	start := time.Now().Truncate(time.Millisecond)
	for want := int64(1); want <= 12; want++ {
		if got := send(t, session, draft{User: "ada", Text: fmt.Sprint("note ", want), IsHuman: want == 12}); got != want {
			t.Fatalf("message %d got the number %d", want, got)
		}
	}
	if counted, text := call[tally](t, session, "get_message_count", `{}`); counted.Count != 12 || text != "12" {
		t.Errorf("counted %d, and as text %q", counted.Count, text)
	}

	for _, test := range []struct {
		tool, arguments string
		first, count    int
	}{
		{"get_recent_messages", `{}`, 3, 10},
		{"get_recent_messages", `{"count":null}`, 3, 10},
		{"get_recent_messages", `{"count":1}`, 12, 1},
		{"get_recent_messages", `{"count":0}`, 0, 0},
		{"get_recent_messages", `{"count":9223372036854775807}`, 1, 12},
		{"get_messages_since", `{"since":0}`, 1, 12},
		{"get_messages_since", `{"since":11}`, 12, 1},
		{"get_messages_since", `{"since":12}`, 0, 0},
		{"get_messages_since", `{"since":9223372036854775807}`, 0, 0},
	} {
		got, _ := call[page](t, session, test.tool, test.arguments)
		if len(got.Messages) != test.count || got.Total != 12 {
			t.Fatalf("%s %s gave %d of %d messages", test.tool, test.arguments, len(got.Messages), got.Total)
		}
		for i, m := range got.Messages {
			number := int64(test.first + i)
			want := message{number, m.Time, "ada", number == 12, fmt.Sprint("note ", number)}
			if m != want || m.Time.Before(start) || m.Time.After(time.Now()) {
				t.Errorf("%s %s gave %+v, want %+v", test.tool, test.arguments, m, want)
			}
		}
	}

	resource, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: messagesURI})
	if err != nil {
		t.Fatal(err)
	}
	if latest, _ := call[page](t, session, "get_recent_messages", `{}`); resource.Contents[0].Text != encode(latest) {
		t.Errorf("the resource holds %s", resource.Contents[0].Text)
	}
}

func TestBadArguments(t *testing.T) {
	session := connect(t, newPath(t))
	for _, test := range []struct{ tool, arguments, want string }{
		{"send_message", `{"user":"ada","message":""}`, "message is empty"},
		{"send_message", `{"user":"ada","message":" \n\t"}`, "message is empty"},
		{"send_message", `{"user":" ","message":"hi"}`, "user is empty"},
		{"send_message", `{"message":"hi"}`, "user"},
		{"send_message", `{"user":"ada","message":"hi","human":true}`, `unknown field "human"; the arguments are`},
		{"send_message", encode(draft{User: "ada", Text: strings.Repeat("x", maxMessageBytes+1)}), "65537 bytes and the limit is 65536"},
		{"send_message", encode(draft{User: strings.Repeat("é", maxUserRunes+1), Text: "hi"}), "longer than 100 characters"},
		{"send_message", encode(draft{User: "ada", Text: "hi", RetryKey: strings.Repeat("k", 65)}), "longer than 64 bytes"},
		{"get_recent_messages", `{"count":-1}`, "count is -1; it must be 0 or more"},
		{"get_messages_since", `{"since":-1}`, "since is -1; it must be 0 or more"},
		{"get_messages_since", `{}`, "since"},
	} {
		result := servertest.Call(t, session, test.tool, test.arguments)
		if text := servertest.Text(result); !result.IsError || !strings.Contains(text, test.want) {
			t.Errorf("%s %.60s gave %q, want an error with %q", test.tool, test.arguments, text, test.want)
		}
	}
	if number := send(t, session, draft{User: "ada", Text: "hi"}); number != 1 {
		t.Errorf("refused messages used up numbers: the first is %d", number)
	}
}

func TestPagesAddUpToWhatWasSent(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"word ", "\n", "\x00", "\x1b[2J", "'); DROP TABLE messages;--", "日本語", "👩‍💻", `"\`, "007", "\u2028"}
	session := connect(t, newPath(t))

	var sent []draft
	for i := range 2*maxPageMessages + 30 {
		d := draft{User: "u" + pieces[random.IntN(len(pieces))], Text: "1", IsHuman: random.IntN(2) == 0}
		for range random.IntN(6) {
			d.Text += pieces[random.IntN(len(pieces))]
		}
		if i < 6 {
			d.Text = strings.Repeat("x", maxMessageBytes/(i+1))
		}
		send(t, session, d)
		sent = append(sent, d)
	}
	var got []draft
	for _, m := range history(t, session) {
		got = append(got, draft{User: m.User, Text: m.Text, IsHuman: m.IsHuman})
	}
	if diff := cmp.Diff(sent, got); diff != "" {
		t.Errorf("-sent +read:\n%s", diff)
	}

	if first, _ := call[page](t, session, "get_messages_since", `{"since":0}`); len(first.Messages) != 1 {
		t.Errorf("a page that began with the largest message holds %d", len(first.Messages))
	}
	latest, text := call[page](t, session, "get_recent_messages", `{"count":150}`)
	lines := strings.Split(text, "\n")
	if len(latest.Messages) != maxPageMessages || latest.Messages[maxPageMessages-1].Number != latest.Total || len(lines) != maxPageMessages+1 {
		t.Fatalf("got %d messages on %d lines", len(latest.Messages), len(lines))
	}
	if want := "Only the last 100 of 150 fit; get_messages_since with since=80 starts at the first."; lines[maxPageMessages] != want {
		t.Errorf("the cut is explained as %q", lines[maxPageMessages])
	}
}

func TestARetryIsStoredOnce(t *testing.T) {
	path := newPath(t)
	one, other := connect(t, path), connect(t, path)
	keyed, plain := draft{User: "ada", Text: "ok", RetryKey: "k"}, draft{User: "ada", Text: "ok"}
	got := []int64{send(t, one, keyed), send(t, one, plain), send(t, other, keyed), send(t, one, plain)}
	if diff := cmp.Diff([]int64{1, 2, 1, 3}, got); diff != "" {
		t.Error(diff)
	}

	keyed.Text = "something else"
	if result := servertest.Call(t, one, "send_message", encode(keyed)); !result.IsError || !strings.Contains(servertest.Text(result), "message 1 has this retry_key") {
		t.Errorf("a key that was used for another message gave %q", servertest.Text(result))
	}
}
