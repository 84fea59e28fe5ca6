package ui

import "os"

// Windows has no job control, and echoes keys only when they are read.

func stopUntilContinued() {}

func ownsScreen(*os.File) bool { return true }

func muteEcho(*os.File) (unmute func()) { return func() {} }
