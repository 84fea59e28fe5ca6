//go:build interop

package main

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"docagent/internal/llm/llmtest"
	"docagent/internal/testbin"
)

// The archive, checked and unpacked as the manual says, does the main job far from the checkout.
func TestInteropArchiveAnswers(t *testing.T) {
	t.Chdir(testbin.Root())
	if err := release([]string{runtime.GOOS + "/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	model, home := llmtest.Start(t, llmtest.Reply{Text: "The first of them [1]."}), t.TempDir()
	run := func(dir, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Dir, command.Env = dir, testbin.Env(home, "DOCAGENT_BASE_URL="+model.URL)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		return string(output)
	}
	name := "docagent_" + runtime.GOOS + "_" + runtime.GOARCH
	run(dist, "sha256sum", "--check", "checksums.txt")
	run(dist, "tar", "-xzf", name+".tar.gz", "-C", home)
	if answer := run(filepath.Join(home, name), "./docagent", "ask", "-d", "docs/example", "Who suits the project best?"); !strings.Contains(answer, "Sources:\n[1] docs/example/") {
		t.Errorf("got %s", answer)
	}
}
