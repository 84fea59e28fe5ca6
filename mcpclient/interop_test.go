//go:build interop

package mcpclient

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
	"docagent/internal/testbin"
)

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// listening starts a peer, and waits until it accepts connections on port.
func listening(t *testing.T, peer Target, port string) *Child {
	var output tail
	child, err := peer.Start(&output)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(child.Stop)
	eventually(t, peer.Command, func() bool {
		if child.exitsWithin(0) {
			t.Fatalf("%s ended:\n%s", peer, &output)
		}
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return child
}

func fastMCP(args ...string) Target {
	script := filepath.Join(testbin.Root(), "mcpclient", "testdata", "fastmcp_server.py")
	return Target{Command: "python3", Args: append([]string{script}, args...), Env: []string{"FASTMCP_CHECK_FOR_UPDATES=off"}}
}

// expect runs docagent, and checks its status and what it printed on either stream.
func expect(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	command := exec.Command(testbin.Path(t), args...)
	command.Dir = t.TempDir()
	command.Env = testbin.Env(command.Dir)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), want) {
		t.Errorf("docagent %q: status %d, want %d and %q in\n%s", args, got, status, want, output)
	}
}

func TestInteropFastMCPOverHTTP(t *testing.T) {
	port := freePort(t)
	peer := listening(t, fastMCP("http", port), port)
	address := "http://127.0.0.1:" + port + "/mcp"
	remote := "--remote=" + address

	expect(t, 0, "('1.10', 9007199254740993)", "mcp", "call", remote, "describe", "version=1.10", "id=9007199254740993")
	expect(t, 5, "no document coffee.md", "mcp", "call", remote, "read_doc", "path=coffee.md")
	expect(t, 0, "tea://{kind}/time", "mcp", "resources", remote)
	expect(t, 0, "green: three minutes", "mcp", "read", remote, "tea://green/time")
	expect(t, 0, "How do I brew oolong?", "mcp", "prompt", remote, "brew", "kind=oolong")

	// With only list_docs and read_doc, the plain loop needs no flag.
	model := llmtest.Start(t, llmtest.Calling("read_doc", `{"path":"tea.md","limit":null}`), llmtest.Reply{Text: "Three minutes."})
	expect(t, 0, "Three minutes.", "ask", remote, "--base-url", model.URL, "How long?")
	if requests := model.Requests(); len(requests) != 2 || !strings.Contains(requests[1].Last().Text(), "Steep for three minutes.") {
		t.Errorf("the model got %+v", requests)
	}

	server := connect(t, Target{URL: address}, Options{})
	peer.Stop()
	listening(t, fastMCP("http", port), port)
	if got := call(t.Context(), t, server, "list_docs", ""); !strings.Contains(got, "tea.md") {
		t.Errorf("after a restart, got %q", got)
	}
}

func TestInteropFastMCPOverStdioAndSSE(t *testing.T) {
	port := freePort(t)
	listening(t, fastMCP("sse", port), port)
	for _, target := range []Target{fastMCP("stdio"), {URL: "http://127.0.0.1:" + port + "/mcp"}} {
		if got := call(t.Context(), t, connect(t, target, Options{}), "read_doc", `{"path":"tea.md"}`); got != "Steep for three minutes." {
			t.Errorf("%s gave %q", target, got)
		}
	}
}

func TestInteropServerEverything(t *testing.T) {
	steps := make(chan Progress, 10)
	server := connect(t, Target{Command: "mcp-server-everything"}, Options{
		OnProgress: func(p Progress) { steps <- p },
		Elicit: func(context.Context, string, string, json.RawMessage) (json.RawMessage, error) {
			return json.RawMessage(`{"name":"Ada"}`), nil
		},
	})
	run := WithSampler(t.Context(), func(_ context.Context, sample Sample) (string, error) {
		return strings.ToUpper(sample.Messages[len(sample.Messages)-1].Text), nil
	})
	for _, test := range [][3]string{
		{"get-sum", `{"a":2,"b":3}`, "5"},
		{"get-tiny-image", `{}`, "[image/png, "},
		{"get-resource-links", `{"count":1}`, "[resource demo://"},
		{"get-structured-content", `{"location":"Chicago"}`, "temperature"},
		{"trigger-long-running-operation", `{"duration":0.2,"steps":2}`, "completed"},
		{"trigger-sampling-request", `{"prompt":"hello"}`, "HELLO"},
		{"trigger-elicitation-request", `{}`, "Ada"},
	} {
		if got := call(run, t, server, test[0], test[1]); !strings.Contains(got, test[2]) {
			t.Errorf("%s gave %q", test[0], got)
		}
	}
	if len(steps) == 0 {
		t.Error("no progress was reported")
	}

	resources, err := server.Resources(t.Context())
	if err != nil || len(resources) == 0 {
		t.Fatalf("resources: %v", err)
	}
	if parts, err := server.Read(t.Context(), resources[0].URI); err != nil || ResourceText(parts[0]) == "" {
		t.Errorf("reading %s: %v", resources[0].URI, err)
	}
	if messages, err := server.Prompt(t.Context(), "args-prompt", map[string]string{"city": "Oslo"}); err != nil || !strings.Contains(messages[0].Text, "Oslo") {
		t.Errorf("the prompt is %v, %v", messages, err)
	}
}

func TestInteropServerFilesystem(t *testing.T) {
	dir := t.TempDir()
	note, config := filepath.Join(dir, "note.txt"), filepath.Join(dir, "mcp.json")
	entries := `{"servers": {"files": {"command": "mcp-server-filesystem", "args": ["${workspaceFolder}"]}, "all": {"command": "mcp-server-everything"}}}`
	if err := os.WriteFile(config, []byte(entries), 0o600); err != nil {
		t.Fatal(err)
	}
	write := llmtest.Calling("write_file", string(compactJSON(map[string]string{"path": note, "content": "hello"})))

	// The scripted model refuses what Groq refuses, so this also tries every schema of both servers.
	ask := []string{"ask", "--mcp-config", config, "--budget", "30000", "Write a note.", "--base-url"}
	expect(t, 3, "--allow", append(ask, llmtest.Start(t, write).URL)...)
	if _, err := os.Stat(note); err == nil {
		t.Error("write_file ran without approval")
	}
	expect(t, 0, "Written.", append(ask, llmtest.Start(t, write, llmtest.Reply{Text: "Written."}).URL, "--allow", "write_file")...)

	server := connect(t, Target{Command: "mcp-server-filesystem", Args: []string{dir}}, Options{})
	reader := toolNamed(t, server, "read_text_file")
	got, err := reader.Call(t.Context(), compactJSON(map[string]any{"path": note, "head": nil}))
	if err != nil || got.Text != "hello" || reader.NeedsApproval() {
		t.Errorf("read %q, %v", got.Text, err)
	}
	_, err = reader.Call(t.Context(), compactJSON(map[string]string{"path": note + ".missing"}))
	wantError(t, err, agent.Failed, "ENOENT")
}
