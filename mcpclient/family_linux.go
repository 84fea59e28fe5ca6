package mcpclient

import "syscall"

// groupAttributes also has the kernel end the child if we die with no chance to.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
