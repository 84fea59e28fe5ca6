// Package servertest runs a service behind the real transports, inside a test.
package servertest

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"docagent/internal/mcpserver"
)

// A protocol version of each era.
const (
	Legacy  = "2025-11-25"
	Current = "2026-07-28"
)

// A Client says how to connect. Its zero value takes the newest version that
// the server has, and offers neither sampling nor elicitation.
type Client struct {
	Version string
	Options *mcp.ClientOptions
}

// Connect opens a session over in-memory stdio, for the length of the test.
func (c Client) Connect(t testing.TB, service mcpserver.Service) *mcp.ClientSession {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The client hangs up when the test ends, so a last write may fail.
		_ = mcpserver.ServeStdio(context.Background(), service, serverIn, serverOut, zap.NewNop())
		serverOut.Close()
	}()
	t.Cleanup(func() { clientOut.Close(); <-done })
	return c.connect(t, &mcp.IOTransport{Reader: clientIn, Writer: clientOut})
}

// Dial opens a session over HTTP, for the length of the test.
func (c Client) Dial(t testing.TB, url string) *mcp.ClientSession {
	t.Helper()
	return c.connect(t, &mcp.StreamableClientTransport{Endpoint: url})
}

func (c Client) connect(t testing.TB, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "0"}, c.Options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: c.Version})
	if err != nil {
		t.Fatalf("connecting: %v", err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// Listen serves HTTP on a free loopback port until the test ends, and returns
// the endpoint's URL.
func Listen(t testing.TB, service mcpserver.Service, opts mcpserver.HTTPOptions) string {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	listening, ended := make(chan string, 1), make(chan error, 1)
	opts.Addr = cmp.Or(opts.Addr, "127.0.0.1:0")
	opts.Listening = func(url string) { listening <- url }
	go func() { ended <- mcpserver.ServeHTTP(ctx, service, opts, zap.NewNop()) }()
	select {
	case url := <-listening:
		t.Cleanup(func() {
			stop()
			if err := <-ended; err != nil {
				t.Errorf("serving: %v", err)
			}
		})
		return url
	case err := <-ended:
		stop()
		t.Fatalf("serving: %v", err)
		return ""
	}
}

// Pipe gives a server the input all at once, as a shell does, and returns the
// lines that it printed.
func Pipe(t testing.TB, service mcpserver.Service, input ...string) []string {
	t.Helper()
	var out strings.Builder
	in := strings.NewReader(strings.Join(input, "\n"))
	if err := mcpserver.ServeStdio(t.Context(), service, in, &out, zap.NewNop()); err != nil {
		t.Fatalf("serving: %v", err)
	}
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

// Call calls a tool with arguments given as JSON. A tool's own error is part
// of the result; any other fails the test.
func Call(t testing.TB, session *mcp.ClientSession, tool, arguments string) *mcp.CallToolResult {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatalf("calling %s with %s: %v", tool, arguments, err)
	}
	return result
}

// Text joins the text blocks of a result.
func Text(result *mcp.CallToolResult) string {
	var blocks []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			blocks = append(blocks, text.Text)
		}
	}
	return strings.Join(blocks, "\n")
}

// SnapshotTools compares tools/list with a file, so that a change to what
// clients and models see shows in review. UPDATE_SNAPSHOTS=1 rewrites the file.
func SnapshotTools(t testing.TB, session *mcp.ClientSession, path string) {
	t.Helper()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatalf("listing tools: %v", err)
	}
	got, err := json.MarshalIndent(list.Tools, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	got = append(got, '\n')
	if os.Getenv("UPDATE_SNAPSHOTS") != "" {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, got, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; create it with UPDATE_SNAPSHOTS=1", err)
	}
	if diff := gocmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), string(got)); diff != "" {
		t.Errorf("tools/list differs from %s; if that is meant, run with UPDATE_SNAPSHOTS=1 (-file +server):\n%s", path, diff)
	}
}
