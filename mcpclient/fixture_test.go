package mcpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
	"docagent/internal/remedy"
)

// TestMain doubles as the child that the stdio tests start.
func TestMain(m *testing.M) {
	behaviour := os.Getenv("CHILD")
	if behaviour == "" {
		os.Exit(m.Run())
	}
	input := bufio.NewReader(os.Stdin)
	switch behaviour {
	case "crash":
		fmt.Fprintln(os.Stderr, "ModuleNotFoundError: no module named widgets")
		os.Exit(3)
	case "sleep":
		time.Sleep(time.Minute)
	case "garbles":
		fmt.Println(`{"jsonrpc":"2.0","id":1,"result":NaN}`)
	case "chatty":
		fmt.Println(`{"level":"debug","request":{"jsonrpc":"2.0","id":1,"method":"ping"}}`)
		fmt.Println("Server ready!\r\n{\"level\":\"info\"}")
	case "exits on discover", "ignores discover":
		_, _ = input.Peek(1)
		if first, _ := input.Peek(input.Buffered()); strings.Contains(string(first), "server/discover") {
			if behaviour == "ignores discover" {
				_, _ = io.Copy(io.Discard, input)
			}
			os.Exit(1)
		}
	}
	var versions []string
	if behaviour == "legacy" {
		versions = []string{lastLegacyVersion}
	}
	_ = newFixture(versions...).Run(context.Background(), &mcp.IOTransport{Reader: io.NopCloser(input), Writer: os.Stdout})
	os.Exit(0)
}

// impatient is for servers that will never answer.
var impatient = Options{firstWait: 100 * time.Millisecond, secondWait: 100 * time.Millisecond}

func childTarget(behaviour string) Target {
	return Target{Command: os.Args[0], Env: []string{"CHILD=" + behaviour, "GORACE=atexit_sleep_ms=0"}}
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

func addTool(server *mcp.Server, name string, run func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult) {
	server.AddTool(&mcp.Tool{Name: name, InputSchema: object{"type": "object"}}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return run(ctx, r), nil
	})
}

// newFixture is a server with a tool for each thing that a server can do to a client.
func newFixture(versions ...string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "fixture"}, &mcp.ServerOptions{
		PageSize:                  3,
		SupportedProtocolVersions: versions,
		SubscribeHandler:          func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler:        func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	echo := func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		return text(string(r.Params.Arguments))
	}
	addTool(server, "echo", echo)
	addTool(server, "get_env", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		return text(strings.Join(os.Environ(), "\n"))
	})
	addTool(server, "grow", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		addTool(server, "grown", echo)
		return text("done")
	})
	hang := func(ctx context.Context, _ *mcp.CallToolRequest) *mcp.CallToolResult {
		select {
		case <-ctx.Done():
		case <-time.After(10 * time.Second):
		}
		return text("late")
	}
	addTool(server, "hang", hang)
	addTool(server, "get_hung", hang)
	addTool(server, "die", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(9)
		return nil
	})
	addTool(server, "spawn", func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult {
		helper := exec.Command(os.Args[0])
		helper.Env = []string{"CHILD=sleep"}
		if err := helper.Start(); err != nil {
			return text(err.Error())
		}
		return text(fmt.Sprint(helper.Process.Pid))
	})
	addTool(server, "plod", func(ctx context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		for step := range 25 {
			_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: float64(step)})
			time.Sleep(100 * time.Millisecond)
		}
		return text("done")
	})
	addTool(server, "sample", func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		if reply, ok := r.Params.InputResponses["q"].(*mcp.CreateMessageWithToolsResult); ok {
			return &mcp.CallToolResult{Content: reply.Content}
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.CreateMessageParams{
			SystemPrompt: "be brief", MaxTokens: 1_000_000,
			Messages: []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: "a name?"}}},
		}}}
	})
	addTool(server, "elicit", func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		if reply, ok := r.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return text(reply.Action + " " + string(compactJSON(reply.Content)))
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{
			Message: "who?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`),
		}}}
	})
	server.AddResource(&mcp.Resource{URI: "note:/a", Name: "a"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "note:/a", Text: "hello"}}}, nil
	})
	return server
}

// handlerFor serves over HTTP in the "modern" or "legacy" era, or over "sse".
func handlerFor(kind string, server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	if kind == "sse" {
		return mcp.NewSSEHandler(get, nil)
	}
	return mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: kind == "modern", PropagateRequestCancellation: true})
}

func serve(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// A swappable is a handler that a test can replace, as a restart would.
type swappable struct{ atomic.Pointer[http.Handler] }

func (s *swappable) set(handler http.Handler) *swappable { s.Store(&handler); return s }

func (s *swappable) ServeHTTP(w http.ResponseWriter, r *http.Request) { (*s.Load()).ServeHTTP(w, r) }

// onEveryTransport runs test against the fixture in each era and transport.
func onEveryTransport(t *testing.T, test func(*testing.T, Target)) {
	t.Parallel()
	for _, kind := range []string{"modern", "legacy", "sse"} {
		t.Run("http "+kind, func(t *testing.T) {
			t.Parallel()
			test(t, Target{URL: serve(t, handlerFor(kind, newFixture())).URL})
		})
	}
	for _, kind := range []string{"modern", "legacy"} {
		t.Run("stdio "+kind, func(t *testing.T) {
			t.Parallel()
			test(t, childTarget(kind))
		})
	}
}

func connect(t *testing.T, target Target, options Options) *Server {
	t.Helper()
	server, err := Connect(t.Context(), target, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func call(ctx context.Context, t *testing.T, server *Server, name, arguments string) string {
	t.Helper()
	result, err := server.Call(ctx, name, json.RawMessage(arguments))
	if err != nil {
		t.Fatalf("calling %s: %v", name, err)
	}
	return ResultText(result)
}

func toolNamed(t *testing.T, server *Server, name string) Tool {
	t.Helper()
	tools, err := (&Group{Servers: []*Server{server}}).Tools(t.Context())
	for _, tool := range tools {
		if tool.Name == name {
			return tool
		}
	}
	t.Fatalf("no tool %s among %d: %v", name, len(tools), err)
	return Tool{}
}

func wantError(t *testing.T, err error, stop agent.Stop, parts ...string) {
	t.Helper()
	if agent.StopOf(err) != stop {
		t.Fatalf("error %v means %s, want %s", err, agent.StopOf(err), stop)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func wantRemedy(t *testing.T, err error, want remedy.Remedy) {
	t.Helper()
	wantError(t, err, agent.Unavailable)
	if got, _, ok := remedy.Of(err); !ok || got != want {
		t.Errorf("error %q lacks remedy %d", err, want)
	}
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !met(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
