package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() {
	suites["mcp-call"] = suite{"a whole command over HTTP, beside the MCP Inspector's --cli", benchMCPCall}
}

func benchMCPCall(b *bench) error {
	table("Command", "Tools on the server", "docagent", "Inspector", "Ratio")
	for _, count := range []int{3, 50, 500} {
		if err := b.raceInspector(count); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) raceInspector(toolCount int) error {
	server := httptest.NewServer(echoServer(toolCount))
	defer server.Close()
	address := server.URL + "/mcp"
	last := fmt.Sprintf(echoName, toolCount)
	for _, job := range []struct {
		want         string
		ours, theirs []string
	}{
		{"needle", []string{"call", last, "text=needle"}, []string{"tools/call", "--tool-name", last, "--tool-arg", "text=needle"}},
		{last, []string{"tools", "--json"}, []string{"tools/list"}},
	} {
		times, err := race(7,
			printing(job.want, func() *exec.Cmd { return b.docagent(append([]string{"mcp", "--remote", address}, job.ours...)...) }),
			printing(job.want, func() *exec.Cmd {
				return b.command("mcp-inspector", append([]string{"--cli", address, "--method"}, job.theirs...)...)
			}))
		if err != nil {
			return err
		}
		row("`mcp "+job.ours[0]+"`", toolCount, times[0], times[1], ratio(times[1], times[0]))
	}
	return nil
}

// printing is a job that counts only if the command prints want.
func printing(want string, command func() *exec.Cmd) func() error {
	return func() error {
		output, err := run(command())
		if err == nil && !strings.Contains(output, want) {
			err = fmt.Errorf("%s did not print %q", command(), want)
		}
		return err
	}
}

const echoName = "echo_%04d"

// echoServer is a plain go-sdk server, which favours neither client.
func echoServer(toolCount int) http.Handler {
	schema := json.RawMessage(`{"type":"object","required":["text"],"properties":{
		"text":{"type":"string","description":"What to send back"},
		"count":{"type":"integer","minimum":1,"description":"How many times to send it"},
		"tags":{"type":"array","items":{"type":"string"},"description":"Labels for the log"}}}`)
	server := mcp.NewServer(&mcp.Implementation{Name: "echo", Version: "1"}, nil)
	for i := range toolCount {
		tool := &mcp.Tool{Name: fmt.Sprintf(echoName, i+1), Description: "Sends its arguments back, as one block of text.", InputSchema: schema}
		server.AddTool(tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(call.Params.Arguments)}}}, nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}
