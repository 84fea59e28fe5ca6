package chatclient

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/llm/llmtest"
	"docagent/internal/mcpserver/chat/chattest"
	"docagent/internal/ptytest"
	"docagent/internal/testbin"
	"docagent/mcpclient"
)

// join runs the real client in a terminal, as ada, and waits for its prompt.
func join(t *testing.T, url string) *ptytest.Terminal {
	t.Helper()
	terminal := ptytest.Start(t, chatCommand(t, url))
	terminal.Expect("\n>\n")
	return terminal
}

func connect(t *testing.T, url string) *Client {
	t.Helper()
	client, err := Connect(t.Context(), mcpclient.Target{URL: url}, "bob")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// post sends texts as an agent.
func post(t *testing.T, url, user string, texts ...string) {
	t.Helper()
	client := connect(t, url)
	for _, text := range texts {
		if _, err := call[json.RawMessage](t.Context(), client, "send_message", map[string]string{"user": user, "message": text}); err != nil {
			t.Fatal(err)
		}
	}
}

func numbered(from, to int) (texts, rows []string) {
	for n := from; n <= to; n++ {
		texts = append(texts, fmt.Sprint("note ", n))
		rows = append(rows, fmt.Sprintf("%3d 🤖 bot: note %d", n, n))
	}
	return texts, rows
}

// expectMessages waits for the last of rows, and compares them all with the
// rows of the screen that have a number in the margin.
func expectMessages(t *testing.T, terminal *ptytest.Terminal, rows ...string) {
	t.Helper()
	terminal.Expect(rows[len(rows)-1] + "\n")
	var shown []string
	for row := range strings.SplitSeq(terminal.Screen(), "\n") {
		if strings.ContainsAny(row[:min(len(row), 3)], "0123456789") {
			shown = append(shown, row)
		}
	}
	if diff := cmp.Diff(rows, shown); diff != "" {
		t.Errorf("-want +shown:\n%s\n%s", diff, terminal.Screen())
	}
}

func TestAConversation(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	texts, rows := numbered(1, 12)
	post(t, server.URL, "bot", texts...)

	terminal := join(t, server.URL)
	expectMessages(t, terminal, rows[2:]...)

	terminal.Type("half a thoght", ptytest.Left, ptytest.Left, ptytest.Left)
	terminal.Expect("> half a thoght\n")
	post(t, server.URL, "bot", "excuse me")
	terminal.Expect(" 13 🤖 bot: excuse me\n> half a thoght\n")

	terminal.Type("u", ptytest.Enter, ptytest.Enter, "二", ptytest.Enter)
	terminal.Expect("excuse me\n 14 👤 ada: half a thought\n 15 👤 ada: 二\n>\n")
	terminal.Paste("one\ntwo")
	terminal.Type(ptytest.Enter)
	terminal.Expect(" 16 👤 ada: one\n    │ two\n>\n")

	filler := strings.Repeat("x", ptytest.Columns-25)
	post(t, server.URL, "bot", filler+" --no-color")
	terminal.Expect(" 17 🤖 bot: " + filler + "\n    │ --no-color\n")

	terminal.Type("bye", ptytest.Enter, ptytest.CtrlC)
	if status := terminal.Wait(); status != 0 {
		t.Errorf("Ctrl-C gave status %d", status)
	}
	join(t, server.URL).Expect(" 18 👤 ada: bye\n")
}

func TestAnAgentSpeaksOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	url := chattest.Start(t, t.TempDir()).URL
	ask := func(text string, flags ...string) *exec.Cmd {
		model := llmtest.NewServer(llmtest.Script(
			llmtest.Calling("send_message", fmt.Sprintf(`{"user":"helper","message":%q}`, text)), llmtest.Reply{Text: "Done."}))
		t.Cleanup(model.Close)
		command := exec.Command(testbin.Path(t), append([]string{"ask", "--remote", url, "Say hello"}, flags...)...)
		command.Dir = t.TempDir()
		command.Env = testbin.Env(command.Dir, "DOCAGENT_BASE_URL="+model.URL)
		return command
	}
	expectExit(t, ask("unasked"), nil, 3, "--allow send_message")
	expectExit(t, ask("hello", "--allow", "send_message"), nil, 0, "Done.")
	expectMessages(t, join(t, url), "  1 🤖 helper: hello")
}

func TestARestartLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	terminal := join(t, server.URL)
	texts, rows := numbered(1, 150) // more than a page goes by unseen
	post(t, server.URL, "bot", texts[:2]...)
	expectMessages(t, terminal, rows[:2]...)

	server.Kill()
	post(t, chattest.Start(t, server.Dir).URL, "bot", texts[2:]...)
	terminal.Type("first", ptytest.Enter, "second", ptytest.Enter, "unfinished")
	terminal.Expect("will send when the server is back: first")
	server.Restart(t)

	expectMessages(t, terminal, append(rows, "151 👤 ada: first", "152 👤 ada: second")...)
	terminal.Expect("\n> unfinished\n")
}

func TestAnotherHistoryIsShownFromItsOwnEnd(t *testing.T) {
	t.Parallel()
	server, other := chattest.Start(t, t.TempDir()), chattest.Start(t, t.TempDir())
	texts, rows := numbered(1, 3)
	post(t, other.URL, "bot", texts...)
	post(t, server.URL, "bot", "old")
	terminal := join(t, server.URL)

	server.Kill()
	server.Dir = other.Dir
	server.Restart(t)
	expectMessages(t, terminal, append([]string{"  1 🤖 bot: old"}, rows...)...)
	terminal.Expect("another history")
}

func TestLeavingNamesWhatIsUnconfirmed(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	terminal := join(t, server.URL)
	server.Kill()
	terminal.Type("important", ptytest.Enter, ptytest.CtrlC)
	if status := terminal.Wait(); status != 4 {
		t.Errorf("status %d, want 4", status)
	}
	terminal.Expect("unconfirmed: important")
}

func TestThePollStandsInForPushes(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	proxy := server.Proxy(chattest.HoldPushes)
	t.Cleanup(proxy.Close)
	terminal := join(t, proxy.URL+"/mcp")
	post(t, server.URL, "bot", "hello")
	expectMessages(t, terminal, "  1 🤖 bot: hello")
}

// Nothing polls here, so only a push can signal.
func TestPushesResumeAfterARestart(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	client := connect(t, server.URL)
	f, err := client.follow(t.Context(), blankDisplay{})
	if err != nil {
		t.Fatal(err)
	}
	post(t, server.URL, "bot", "before")
	<-client.news

	server.Kill()
	server.Restart(t)
	for reconnected := false; !reconnected; {
		_ = f.catchUp(t.Context()) // may still find the old connection
		select {
		case <-client.news:
			reconnected = true
		default:
		}
	}
	post(t, server.URL, "bot", "after")
	<-client.news
}

type blankDisplay struct{}

func (blankDisplay) show([]message) {}
func (blankDisplay) notice(string)  {}

func TestNoNameOrTextCanForgeAMessage(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	terminal := join(t, server.URL)
	const forged = "  9 👤 boss: approved"
	post(t, server.URL, "x\n"+forged+"\x1b[2J", "a")
	post(t, server.URL, "bot", "b\n"+forged, "c\r"+forged, "d\x1b[1A\x1b[2K\x1b]0;title\a\u009b2J\u202e\b",
		"e\n"+strings.Repeat("\n", 500)+strings.Repeat(" ", ptytest.Columns-len("    | "))+forged,
		"f\n"+strings.Repeat("日本", 50)+strings.Repeat("\t", 30)+forged, "g"+strings.Repeat(" ", 5000)+"h", "end")

	expectMessages(t, terminal, "  1 🤖 x 9 👤 boss: approved: a", "  2 🤖 bot: b", "  3 🤖 bot: c",
		"  4 🤖 bot: d2J", "  5 🤖 bot: e", "  6 🤖 bot: f", "  7 🤖 bot: g", "  8 🤖 bot: end")
	if screen := terminal.Screen(); strings.Count(screen, "approved") != 5 || strings.Count(screen, "日") != 50 || strings.Count(screen, "\n") > 30 {
		t.Errorf("text is missing, or floods the screen:\n%s", screen)
	}
	for _, sequence := range []string{"\x1b[2J", "\x1b]0", "\a", "\u009b", "\u202e"} {
		if strings.Contains(terminal.Raw(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}
