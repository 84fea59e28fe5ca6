package chatclient

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver/chat/chattest"
	"docagent/internal/testbin"
)

func chatCommand(t *testing.T, url string, args ...string) *exec.Cmd {
	command := exec.Command(testbin.Path(t), append([]string{"chat", url, "--user", "ada"}, args...)...)
	command.Dir = t.TempDir()
	command.Env = testbin.Env(command.Dir, "CHAT_TOKEN=secret")
	return command
}

func expectExit(t *testing.T, command *exec.Cmd, in io.Reader, status int, output string) {
	t.Helper()
	command.Stdin = in
	got, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !strings.Contains(string(got), output) || output == "" && len(got) > 0 {
		t.Errorf("got %v and %q, want status %d and %q", command.ProcessState, got, status, output)
	}
}

func TestPipedInput(t *testing.T) {
	t.Parallel()
	url := chattest.Start(t, t.TempDir()).URL
	const utf16 = "\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00"
	path := filepath.Join(t.TempDir(), "lines.txt")
	if err := os.WriteFile(path, []byte(utf16), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	expectExit(t, chatCommand(t, url), strings.NewReader("\ufeffone\r\n\n  \rtwo"), 0, "")
	expectExit(t, chatCommand(t, url), file, 0, "")
	expectExit(t, chatCommand(t, url), strings.NewReader(utf16), 0, "")
	expectExit(t, chatCommand(t, url), strings.NewReader("caf\xe9"), 7, "stopped at line 1: it is not UTF-8")
	expectExit(t, chatCommand(t, url), strings.NewReader("three\n"+strings.Repeat("x", 70_000)+"\nnever"), 7, "stopped at line 2: message has 70000 bytes")
	expectExit(t, chatCommand(t, url), strings.NewReader(strings.Repeat("x", 2<<20)), 7, "stopped at line 1: it is too long")

	// A pipe that stays open has each line sent as it comes.
	terminal, follower := join(t, url), chatCommand(t, url)
	lines, err := follower.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := follower.Start(); err != nil {
		t.Fatal(err)
	}
	defer follower.Wait() //nolint:errcheck // the screen has told
	defer lines.Close()
	_, _ = io.WriteString(lines, "four\n")
	expectMessages(t, terminal, "  1 👤 ada: one", "  2 👤 ada: two", "  3 👤 ada: café", "  4 👤 ada: café", "  5 👤 ada: three", "  6 👤 ada: four")
}

func TestAServerThatWillNotDo(t *testing.T) {
	t.Parallel()
	hello := func() io.Reader { return strings.NewReader("hello") }
	server := chattest.Start(t, t.TempDir())

	guarded := server.Proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		server.ServeHTTP(w, r)
	})
	defer guarded.Close()
	expectExit(t, chatCommand(t, guarded.URL+"/mcp"), hello(), 4, "401")
	expectExit(t, chatCommand(t, guarded.URL+"/mcp", "--header", "Authorization: Bearer ${CHAT_TOKEN}"), hello(), 0, "")

	other := mcp.NewServer(&mcp.Implementation{Name: "other"}, nil)
	elsewhere := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return other }, nil))
	defer elsewhere.Close()
	expectExit(t, chatCommand(t, elsewhere.URL), hello(), 4, "is no chat room")

	server.Kill()
	expectExit(t, chatCommand(t, server.URL), hello(), 4, "that the server is running")
}

func TestAPipedLineWhoseReplyIsLostIsSentOnce(t *testing.T) {
	t.Parallel()
	server := chattest.Start(t, t.TempDir())
	var sends atomic.Int32
	proxy := server.Proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("Mcp-Name") == "send_message" && sends.Add(1) == 2 {
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	})
	t.Cleanup(proxy.Close)

	lines := bufio.NewScanner(strings.NewReader("same\nsame\nlast"))
	if err := connect(t, proxy.URL+"/mcp").SendLines(t.Context(), lines); err != nil || sends.Load() != 4 {
		t.Fatalf("%d sends ended in %v", sends.Load(), err)
	}
	expectMessages(t, join(t, server.URL), "  1 👤 bob: same", "  2 👤 bob: same", "  3 👤 bob: last")
}
