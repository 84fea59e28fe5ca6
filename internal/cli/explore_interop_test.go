//go:build interop

package cli

import (
	"strings"
	"testing"

	"docagent/internal/llm/llmtest"
	"docagent/internal/ptytest"
)

func TestInteropExploreEverything(t *testing.T) {
	model := llmtest.Start(t,
		llmtest.Calling("get-sum", `{"a":20,"b":22}`),
		llmtest.Reply{Text: "That makes 42."},
		llmtest.Reply{Text: "A sampled reply."},
		llmtest.Reply{Text: "It is sunny."},
	)
	p := exploring{ptytest.Start(t, exploreCmd(t, "--stdio", "mcp-server-everything", "--base-url", model.URL))}

	p.awaitMainMenu()
	p.Type("Query", ptytest.Enter, "Add 20 and 22", ptytest.Enter)
	p.Expect("That makes 42.")
	p.Expect("\nquery>\n")
	p.Type(ptytest.Esc)
	if result := model.Requests()[1].Last().Text(); !strings.Contains(result, "is 42") {
		t.Errorf("the model was told %q", result)
	}

	p.pick("Tools", "get-structured-content")
	p.Type(ptytest.Down, ptytest.Enter)
	p.Expect("{\n  \"temperature\":")

	p.pick("Tools", "trigger-long-running-operation")
	p.Type(ptytest.CtrlU, "0.2\r", ptytest.CtrlU, "2\r")
	p.Expect("\n1/2\n")
	p.Expect("operation completed")

	p.pick("Tools", "trigger-sampling-request")
	p.Type("Hello\r", "\r")
	p.Expect(`"text": "A sampled reply."`)

	p.pick("Tools", "trigger-elicitation-request")
	p.Expect("1/13")
	p.Type("Ada Lovelace", strings.Repeat(ptytest.Enter, 13))
	p.Expect("- Name: Ada Lovelace")

	p.pick("Resources", "dynamic/text")
	p.Type("7", ptytest.Enter)
	p.Expect("Resource 7: This is a plaintext resource")

	p.pick("Prompts", "args-prompt")
	p.Type("Oslo\r", "\r")
	p.Expect("user: What's weather in Oslo?\nRun it through the model?")
	p.Type("y", ptytest.Enter)
	p.Expect("It is sunny.")
	p.quit(t)
}
