package recordstore

import (
	"cmp"
	"context"
	"sync"
	"time"

	"k8s.io/klog/v2"
)

// Flusher saves a record some time after it changes, so that a burst of changes costs one write.
// Nobody waits for that write: those who depend on it ask for it sooner, and are told when it has ended.
type Flusher struct {
	save           func(context.Context) error
	changed, hurry chan struct{}
	// saving admits one save at a time.
	saving chan struct{}

	mu sync.Mutex
	// dirtySince and savingSince are the times of the oldest change that awaits a save, and of the
	// oldest in the save under way.
	dirtySince, savingSince time.Time
	err                     error
}

// SaveState says how far a stored record is behind.
type SaveState struct {
	// Since is the time of the oldest change that has not been stored, or zero.
	Since time.Time
	// Err is that of the last save.
	Err error
}

// Saved reports whether every change has been stored.
func (s SaveState) Saved() bool { return s.Since.IsZero() }

// NewFlusher returns a flusher that calls save, never twice at once.
func NewFlusher(save func(context.Context) error) *Flusher {
	return &Flusher{save: save, changed: make(chan struct{}, 1), hurry: make(chan struct{}, 1), saving: make(chan struct{}, 1)}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Changed notes that there is something to save. It does not block.
func (f *Flusher) Changed() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.dirtySince.IsZero() {
		f.dirtySince = time.Now()
	}
	signal(f.changed)
}

// Hurry has what has changed so far saved without the delay, unless saves are failing. It does not block.
func (f *Flusher) Hurry() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.dirtySince.IsZero() && f.err == nil {
		signal(f.hurry)
	}
}

// SaveState says how far the stored record is behind.
func (f *Flusher) SaveState() SaveState {
	f.mu.Lock()
	defer f.mu.Unlock()
	return SaveState{Since: cmp.Or(f.savingSince, f.dirtySince), Err: f.err}
}

// Flush saves now, if there is anything to save, and waits for that. After an error, Run tries again.
func (f *Flusher) Flush(ctx context.Context) error {
	select {
	case f.saving <- struct{}{}:
		defer func() { <-f.saving }()
	case <-ctx.Done():
		return ctx.Err()
	}
	f.mu.Lock()
	since := f.dirtySince
	f.savingSince, f.dirtySince = since, time.Time{}
	select {
	case <-f.hurry:
	default:
	}
	f.mu.Unlock()
	if since.IsZero() {
		return nil
	}

	err := f.save(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.savingSince, f.err = (time.Time{}), err; err != nil {
		f.dirtySince = since
		signal(f.changed)
	}
	return err
}

// Run saves each change after a delay, until ctx ends. It calls tried after each try.
func (f *Flusher) Run(ctx context.Context, delay time.Duration, tried func()) {
	for pause := delay; ; {
		select {
		case <-ctx.Done():
			return
		case <-f.changed:
		}
		select {
		case <-ctx.Done():
			return
		case <-f.hurry:
		case <-time.After(pause):
		}
		if err := f.Flush(ctx); err == nil {
			pause = delay
		} else if ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Cannot save a record; still trying")
			pause = min(2*pause, time.Minute)
		}
		tried()
	}
}
