package recordstore

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/klog/v2"
)

// Flusher saves a record some time after it changes, so that a burst of changes costs one write.
type Flusher struct {
	save   func(context.Context) error
	dirty  atomic.Bool
	signal chan struct{}
	saving sync.Mutex
}

// NewFlusher returns a flusher that calls save, never twice at once.
func NewFlusher(save func(context.Context) error) *Flusher {
	return &Flusher{save: save, signal: make(chan struct{}, 1)}
}

// Changed notes that there is something to save. It does not block.
func (f *Flusher) Changed() {
	f.dirty.Store(true)
	select {
	case f.signal <- struct{}{}:
	default:
	}
}

// Flush saves now, if there is anything to save. After an error, Run tries again.
func (f *Flusher) Flush(ctx context.Context) error {
	f.saving.Lock()
	defer f.saving.Unlock()
	if !f.dirty.Swap(false) {
		return nil
	}
	err := f.save(ctx)
	if err != nil {
		f.Changed()
	}
	return err
}

// Run saves each change after a delay, until ctx ends.
func (f *Flusher) Run(ctx context.Context, delay time.Duration) {
	for pause := delay; ; {
		select {
		case <-ctx.Done():
			return
		case <-f.signal:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if err := f.Flush(ctx); err == nil {
			pause = delay
		} else if ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Cannot save a record; still trying")
			pause = min(2*pause, time.Minute)
		}
	}
}
