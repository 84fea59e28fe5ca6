package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/llm/llmtest"
	"docagent/internal/testbin"
)

func TestServeDocsGivesTheModelTheSameFirstRequest(t *testing.T) {
	model := llmtest.Start(t, llmtest.Reply{Text: "It says so [1]."})
	var requests [2]any
	for i, flags := range [][]string{nil, {"--server", "docs"}} {
		ask := exec.Command(testbin.Path(t), append(flags, "ask", "Who suits the project best?", "--json", "--no-log",
			"--docs", filepath.Join(testbin.Root(), "docs", "example"), "--base-url", model.URL)...)
		ask.Dir = t.TempDir()
		ask.Env = testbin.Env(ask.Dir)
		if output, err := ask.CombinedOutput(); err != nil || !strings.Contains(string(output), `"verified":true`) {
			t.Fatalf("%v: %v\n%s", flags, err, output)
		}
		if err := json.Unmarshal(model.Requests()[i].Body, &requests[i]); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(requests[0], requests[1]); diff != "" {
		t.Error(diff)
	}
}
