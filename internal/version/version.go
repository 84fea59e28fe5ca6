// Package version says which docagent this is.
package version

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

// String returns the version that the Go tool stamped on the binary.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Build tells apart programs that may read the same document differently, so
// that one does not trust what another has cached. Where the version does not
// name the source exactly, the executable's size and time stand in for it.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	path, _ := os.Executable() // Stat fails too, then
	return buildOf(String(), path)
})

func buildOf(version, executable string) string {
	build := version + " " + runtime.Version()
	if version != "devel" && !strings.HasSuffix(version, "+dirty") {
		return build
	}
	if info, err := os.Stat(executable); err == nil {
		build += fmt.Sprintf(" %x %x", info.Size(), info.ModTime().UnixNano())
	}
	return build
}
