package ui

import "os"

// Windows has no job control, and echoes keys only when they are read.
// It has no signal for a resize, which shows with the next input.

func stopUntilContinued() {}

func onResize(func()) {}

func ownsScreen(*os.File) bool { return true }

func muteEcho(*os.File) (unmute func()) { return func() {} }
