package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// An audit keeps most of what it allocates and then exits, so early
// collections are wasted. The heap may grow to freeHeap without one; after
// that it may exceed what is live by as much again up to freeHeap, or by half.
const freeHeap = 320 << 20 // bytes

// tuneCollector leaves the collector alone where the user has set it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace(0)
	}
}

// pace sets the next collection by the live heap, and runs again after it.
func pace(live uint64) {
	const smallestHeap = 4 << 20 // the runtime's own, at 100 percent
	live = max(live, smallestHeap)
	goal := max(freeHeap, live+min(live, freeHeap), live+live/2)
	debug.SetGCPercent(int(goal*100/live) - 100)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
