package leader

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// ErrNotLeader is the error of a write that was not sent, and of a term that ended against our will.
var ErrNotLeader = errors.New("this process does not hold the lease")

// Fence refuses writes unless the lease was renewed recently enough that nobody else can have taken
// it. It holds even for a process that was frozen, and has yet to notice that its term is over.
type Fence struct {
	until atomic.Pointer[time.Time]
}

func (f *Fence) remaining() time.Duration {
	if until := f.until.Load(); until != nil {
		return time.Until(*until)
	}
	return 0
}

// Wrap puts the fence in front of a transport.
func (f *Fence) Wrap(next http.RoundTripper) http.RoundTripper { return fenced{f, next} }

type fenced struct {
	*Fence
	next http.RoundTripper
}

func (f fenced) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && f.remaining() <= 0 {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, ErrNotLeader
	}
	return f.next.RoundTrip(request)
}

// timedLock moves a fence each time that the lease is taken or renewed.
type timedLock struct {
	resourcelock.Interface
	fence *Fence
	term  time.Duration
}

func (l timedLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.extend(func() error { return l.Interface.Create(ctx, record) })
}

func (l timedLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.extend(func() error { return l.Interface.Update(ctx, record) })
}

func (l timedLock) extend(write func() error) error {
	until := time.Now().Add(l.term) // Counted from before the request, as a rival may.
	err := write()
	if err == nil {
		l.fence.until.Store(&until)
	}
	return err
}
