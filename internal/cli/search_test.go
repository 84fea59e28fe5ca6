package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"docagent/internal/ptytest"
	"docagent/internal/testbin"
)

func TestSearchAtATerminalHighlightsAnExcerpt(t *testing.T) {
	dir := t.TempDir()
	text := "# Refunds\n" + strings.Repeat("Nothing much is said here.\n", 40) + "Cards are refunded in ten days.\n"
	if err := os.WriteFile(filepath.Join(dir, "policy.md"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testbin.Path(t), "search", "-d", filepath.Base(dir), "refund a card")
	command.Dir = filepath.Dir(dir)
	command.Env = testbin.Env(t.TempDir())
	terminal := ptytest.Start(t, command)
	terminal.Expect(filepath.Join(filepath.Base(dir), "policy.md:1-42  Refunds"))
	terminal.Expect("Cards are refunded in ten days.")
	if status := terminal.Wait(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if raw := terminal.Raw(); !strings.Contains(raw, "\x1b[33;1mrefunded\x1b[") || strings.Count(raw, "Nothing much") > 15 {
		t.Errorf("want a short excerpt with its matches in colour, got %q", raw)
	}
}
