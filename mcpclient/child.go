package mcpclient

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"docagent/agent"
)

// stopGrace is how long a child gets to end after each polite request.
const stopGrace = 500 * time.Millisecond

// A Child is a server's process, together with whatever that starts.
type Child struct {
	Stdin io.WriteCloser
	// Stdout can be read to its end even after the child has exited.
	Stdout io.ReadCloser

	family   family
	exited   chan struct{}
	state    *os.ProcessState
	stopOnce sync.Once
}

// Start runs the target's command, in a process group of its own and without
// our keys in its environment.
func (t Target) Start(stderr io.Writer) (*Child, error) {
	child, err := t.start(stderr)
	if err == nil {
		return child, nil
	}
	if _, dirErr := os.Stat(t.Dir); t.Dir != "" && dirErr != nil {
		err = fmt.Errorf(`there is no folder %s; correct its "cwd"`, t.Dir)
	} else if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no command %q; install it, or give its full path", t.Command)
	}
	return nil, agent.Fail(agent.Unavailable, fmt.Errorf("cannot start %s: %w", t, err))
}

func (t Target) start(stderr io.Writer) (*Child, error) {
	command := exec.Command(t.Command, t.Args...)
	command.Dir, command.Env = t.Dir, append(inheritedEnv(), t.Env...)
	command.Stderr, command.WaitDelay = stderr, stopGrace

	// Not StdoutPipe, which Wait would close with the last reply still unread.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	command.Stdout = childStdout
	child := &Child{Stdout: stdout, exited: make(chan struct{})}
	if child.Stdin, err = command.StdinPipe(); err == nil {
		started := make(chan error)
		go child.supervise(command, started)
		err = <-started
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	return child, nil
}

func (c *Child) supervise(command *exec.Cmd, started chan<- error) {
	// Linux kills the child when the thread that started it ends, so keep that thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var err error
	c.family, err = startFamily(command)
	started <- err
	if err != nil {
		return
	}
	_ = command.Wait() // the state says how it ended
	c.family.kill()    // launchers such as npx leave orphans
	c.family.release()
	c.state = command.ProcessState
	close(c.exited)
}

// Wait waits for the child to end, and says how it did.
func (c *Child) Wait() *os.ProcessState {
	<-c.exited
	return c.state
}

// Stop closes the child's input, then asks it to end, then kills it.
func (c *Child) Stop() {
	c.stopOnce.Do(func() {
		c.Stdin.Close()
		for _, insist := range []func(){c.family.terminate, c.family.kill} {
			if !c.exitsWithin(stopGrace) {
				insist()
			}
		}
		<-c.exited
	})
}

func (c *Child) exitsWithin(wait time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

// inheritedEnv is the part of our environment that any program needs to run.
func inheritedEnv() []string {
	env := []string{} // a nil Env would mean all of it
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); inherited(strings.ToUpper(name)) {
			env = append(env, entry)
		}
	}
	return env
}

func inherited(name string) bool {
	switch name {
	case "PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "LANG", "LANGUAGE", "TZ", "TMPDIR",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
		"APPDATA", "LOCALAPPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "PATHEXT", "PROCESSOR_ARCHITECTURE",
		"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE":
		return true
	}
	return strings.HasPrefix(name, "LC_") || strings.HasPrefix(name, "XDG_")
}
