//go:build unix

package mcpclient

import (
	"os/exec"
	"syscall"
)

// A family is a child and its descendants: here, a process group. Having its
// own also spares it the Ctrl-C that cancels one turn of a conversation.
type family struct{ group int }

func startFamily(command *exec.Cmd) (family, error) {
	command.SysProcAttr = groupAttributes()
	if err := command.Start(); err != nil {
		return family{}, err
	}
	return family{command.Process.Pid}, nil
}

// Signalling fails only if the group is gone already.
func (f family) terminate() { _ = syscall.Kill(-f.group, syscall.SIGTERM) }
func (f family) kill()      { _ = syscall.Kill(-f.group, syscall.SIGKILL) }
func (family) release()     {}
