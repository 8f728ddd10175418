package cvo

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// tidier hands memory back to the system once a burst of work is over. Left alone, the runtime
// would keep a rollout's worth for an operator that then idles for weeks.
type tidier struct {
	timer *time.Timer
	// allocated is the total that had been allocated when it last did.
	allocated atomic.Uint64
}

// busy notes that there was work. It is for one goroutine.
func (t *tidier) busy() {
	const quiet = 5 * time.Second
	if t.timer == nil {
		t.timer = time.AfterFunc(quiet, t.tidy)
	}
	t.timer.Reset(quiet)
}

func (t *tidier) tidy() {
	const burst = 32 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if total := sample[0].Value.Uint64(); total-t.allocated.Load() > burst {
		t.allocated.Store(total)
		runtime.GC() // Pooled buffers outlive one collection.
		debug.FreeOSMemory()
	}
}
