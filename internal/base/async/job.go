// Package async runs slow work beside the sync loop. A job takes an immutable input, publishes its
// latest result, and tells the loop.
package async

import (
	"context"
	"reflect"
	"sync"
	"time"
)

// Func does the work once. It is given its last result, which may be for another input, and says
// how long to wait before doing it again; zero means until the input changes.
type Func[In, Out any] func(ctx context.Context, in In, last Out) (out Out, again time.Duration)

// Job runs a Func on its latest input.
type Job[In, Out any] struct {
	ctx    context.Context // The lifetime of every run.
	run    Func[In, Out]
	notify func()

	mu     sync.Mutex
	in     In
	cancel context.CancelFunc
	out    Out
	ended  bool
}

// New returns a job that has no input yet. notify must not block.
func New[In, Out any](ctx context.Context, run Func[In, Out], notify func()) *Job[In, Out] {
	return &Job[In, Out]{ctx: ctx, run: run, notify: notify}
}

// Want sets the input, cancelling work on any other, and returns the latest result. That may be for
// an earlier input, which current reports.
func (j *Job[In, Out]) Want(in In) (out Out, current bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cancel == nil || !reflect.DeepEqual(in, j.in) {
		if j.cancel != nil {
			j.cancel()
		}
		var ctx context.Context
		ctx, j.cancel = context.WithCancel(j.ctx)
		j.in, j.ended = in, false
		go j.repeat(ctx, in, j.out)
	}
	return j.out, j.ended
}

// Result is a job's latest input and output.
type Result[In, Out any] struct {
	// In is the input that was last wanted, and Out the latest result, which is for it only if Done is set.
	In   In
	Out  Out
	Done bool
}

// Latest returns the job's latest input and output, and starts no work.
func (j *Job[In, Out]) Latest() Result[In, Out] {
	j.mu.Lock()
	defer j.mu.Unlock()
	return Result[In, Out]{In: j.in, Out: j.out, Done: j.ended}
}

// Clear cancels the work and forgets its result.
func (j *Job[In, Out]) Clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cancel != nil {
		j.cancel()
	}
	j.in, j.cancel, j.out, j.ended = *new(In), nil, *new(Out), false
}

func (j *Job[In, Out]) repeat(ctx context.Context, in In, out Out) {
	for {
		var again time.Duration
		out, again = j.run(ctx, in, out)
		j.mu.Lock()
		if ctx.Err() == nil {
			j.out, j.ended = out, true
		}
		j.mu.Unlock()
		j.notify()
		if again == 0 {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(again):
		}
	}
}
