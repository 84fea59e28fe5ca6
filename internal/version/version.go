// Package version says which docagent this is.
package version

import "runtime/debug"

// String returns the version that the Go tool stamped on the binary.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
