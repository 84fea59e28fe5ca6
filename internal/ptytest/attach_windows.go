package ptytest

import (
	"os"
	"os/exec"
)

// attach is never reached: Start skips the test first.
func attach(*exec.Cmd, *os.File) {}
