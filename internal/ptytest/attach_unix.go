//go:build unix

package ptytest

import (
	"os"
	"os/exec"
	"syscall"
)

// attach makes tty the controlling terminal of cmd, and its unset streams.
func attach(cmd *exec.Cmd, tty *os.File) {
	if cmd.Stdin == nil {
		cmd.Stdin = tty
	}
	if cmd.Stdout == nil {
		cmd.Stdout = tty
	}
	if cmd.Stderr == nil {
		cmd.Stderr = tty
	}
	// All three streams may be set, so the terminal gets a descriptor of its own.
	cmd.ExtraFiles = append(cmd.ExtraFiles, tty)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 2 + len(cmd.ExtraFiles)}
}
