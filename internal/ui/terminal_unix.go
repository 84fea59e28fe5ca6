//go:build unix

package ui

import (
	"os"
	"os/signal"
	"time"

	"github.com/charmbracelet/x/termios"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// stopUntilContinued stops our job, as the shell's "fg" expects to find it.
func stopUntilContinued() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	_ = unix.Kill(0, unix.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(time.Second): // with no shell to continue us, the system ignores the signal
	}
}

// onResize calls do whenever the window has changed its size.
func onResize(do func()) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, unix.SIGWINCH)
	go func() {
		for range resized {
			do()
		}
	}()
}

// ownsScreen reports whether nobody else is likely to be writing to screen.
// Jobs that run side by side are in the background or, under xargs -P and in
// scripts, have the null device for their stdin.
func ownsScreen(screen *os.File) bool {
	foreground, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPGRP)
	if group, _ := unix.Getpgid(0); err != nil || foreground != group {
		return false
	}
	stdin, _ := os.Stdin.Stat()
	null, _ := os.Stat(os.DevNull)
	return !os.SameFile(stdin, null)
}

// muteEcho keeps what is typed ahead from moving the cursor.
func muteEcho(screen *os.File) (unmute func()) {
	fd := int(screen.Fd())
	saved, err := term.GetState(fd)
	modes, modesErr := termios.GetTermios(fd)
	if err != nil || modesErr != nil {
		return func() {}
	}
	//nolint:unconvert // the speeds have another type on macOS
	_ = termios.SetTermios(fd, uint32(modes.Ispeed), uint32(modes.Ospeed), nil, nil, nil, nil, map[termios.L]bool{termios.ECHO: false})
	return func() { _ = term.Restore(fd, saved) }
}
