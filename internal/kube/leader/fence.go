package leader

import (
	"errors"
	"net/http"
	"sync/atomic"
	"time"
)

// ErrNotLeader is the error of a write that the fence refused, and of Run when the lease is lost.
var ErrNotLeader = errors.New("this process does not hold the lease")

// Fence refuses writes unless the lease was renewed recently enough that nobody else can have taken
// it. It holds even for a process that was frozen, and has yet to notice that it lost the lease.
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

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (f fenced) WrappedRoundTripper() http.RoundTripper { return f.next }

func (f fenced) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && f.remaining() <= 0 {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, ErrNotLeader
	}
	return f.next.RoundTrip(request)
}
