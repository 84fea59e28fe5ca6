// Package headroom lets a small heap grow further between collections. Go's default has a
// search collect four times in its few milliseconds. Large heaps keep that default.
//
// It is imported for its effect, which so begins before the libraries set themselves up.
package headroom

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// roomBytes is how far a small heap may grow beyond what is in use.
	roomBytes = 20 << 20

	defaultPercent = 100
	// mostPercent makes the runtime's least heap, 4 MB by default, as large as roomBytes.
	mostPercent = 500
)

func init() { pace(defaultPercent, mostPercent) }

// pace changes the collector's percentage, and does so again after each collection.
// It gives up once the user or the program has chosen another, as a PDF reader does.
func pace(from, to int) {
	if was := debug.SetGCPercent(to); was != from {
		debug.SetGCPercent(was)
		return
	}
	runtime.AddCleanup(new(*byte), func(from int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		pace(from, percentFor(live[0].Value.Uint64()))
	}, to)
}

func percentFor(liveBytes uint64) int {
	return int(min(max(defaultPercent, 100*roomBytes/(liveBytes+1)), mostPercent))
}
