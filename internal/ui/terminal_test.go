package ui

import (
	"os"
	"os/exec"
	"testing"

	"docagent/internal/ptytest"
)

// atTerminal runs program in a pseudo-terminal. It does so by running the
// calling test again in a child process, which ends inside this call.
func atTerminal(t *testing.T, program func()) *ptytest.Terminal {
	t.Helper()
	const marker = "UI_TEST_AT_TERMINAL"
	if os.Getenv(marker) != "" {
		program()
		os.Exit(0)
	}
	t.Parallel()
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1", "GORACE=atexit_sleep_ms=0")
	return ptytest.Start(t, cmd)
}
