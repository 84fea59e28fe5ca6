package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestThePaceFollowsTheHeapUntilAnotherIsChosen(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		pace(percent(), mostPercent)
	}
	large := make([]byte, 2*roomBytes)
	awaitPercent(t, defaultPercent)
	runtime.KeepAlive(large)
	awaitPercent(t, mostPercent)

	const chosen = 250
	debug.SetGCPercent(chosen)
	pace(mostPercent, defaultPercent)
	awaitPercent(t, chosen)
}

func percent() int {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

func awaitPercent(t *testing.T, want int) {
	t.Helper()
	for range 1000 {
		runtime.GC()
		if percent() == want {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("the percentage is %d, want %d", percent(), want)
}
