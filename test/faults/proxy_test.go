package faults

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

type fault string

const (
	killBefore fault = "kill before"
	killAfter  fault = "kill after"
	conflict   fault = "409"
	throttle   fault = "429"
	internal   fault = "500"
	breakOff   fault = "break off"
	neverReply fault = "never reply"
	loseReply  fault = "lose the reply"
	cutWatches fault = "cut watches"
	// expireWatches also refuses to resume them, as after a compaction.
	expireWatches fault = "expire watches"
)

type proxy struct {
	kubeconfig string
	// kills gets a channel to close once the operator is dead.
	kills chan chan struct{}
	// refuseLeases makes renewals fail.
	refuseLeases atomic.Bool
	forward      http.Handler

	mu            sync.Mutex
	schedule      schedule
	writes, reads int
	injected      []string
	cut           chan struct{}
	// expired is set after expireWatches, and holds the paths that have been listed since.
	expired map[string]bool
}

func newProxy(t *testing.T, c *sandboxtest.Cluster, s schedule) *proxy {
	p := &proxy{schedule: s, kills: make(chan chan struct{}), cut: make(chan struct{}), kubeconfig: c.Path("proxy.kubeconfig")}
	stop, err := c.Plane.StartProxy(controlplane.Operator, p.kubeconfig, func(forward http.Handler) http.Handler {
		p.forward = forward
		return p
	})
	testenv.Must(t, err)
	t.Cleanup(func() {
		c.Operator.Kill()
		stop()
	})
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Query().Get("watch") == "true":
		p.watch(w, r)
		return
	case strings.Contains(r.URL.Path, "/leases") && p.refuseLeases.Load():
		answer(w, http.StatusInternalServerError, "InternalError")
		return
	}
	// A request that is broken off may be carried out and yet be logged as failed, which would mislead the judge.
	// Only those for the Lease end with their sender, so that a dead operator cannot take it.
	whole := r
	if !strings.Contains(r.URL.Path, "/leases") {
		// Given a context that can never end, ReverseProxy would watch the sender's connection itself.
		ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
		defer cancel()
		whole = r.WithContext(ctx)
	}
	switch f := p.draw(r); f {
	case killAfter, loseReply, killBefore, breakOff:
		if f == killAfter || f == loseReply {
			p.forward.ServeHTTP(httptest.NewRecorder(), whole)
		}
		if dead := make(chan struct{}); f == killAfter || f == killBefore {
			select {
			case p.kills <- dead:
				<-dead
			case <-r.Context().Done():
			}
		}
		panic(http.ErrAbortHandler)
	case neverReply:
		<-r.Context().Done()
	case conflict:
		answer(w, http.StatusConflict, "Conflict")
	case throttle:
		w.Header().Set("Retry-After", "1")
		answer(w, http.StatusTooManyRequests, "TooManyRequests")
	case internal:
		answer(w, http.StatusInternalServerError, "InternalError")
	default:
		p.forward.ServeHTTP(w, whole)
	}
}

// draw counts a request and returns its fault, if any.
func (p *proxy) draw(r *http.Request) (f fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.expired != nil && r.Method == http.MethodGet {
		p.expired[r.URL.Path] = true
	}
	switch {
	case strings.Contains(r.URL.Path, "/leases"):
	case r.Method == http.MethodGet:
		p.reads++
		f = p.schedule.reads[p.reads]
	default:
		p.writes++
		f = p.schedule.writes[p.writes]
	}
	if f != "" {
		p.injected = append(p.injected, fmt.Sprintf("%s: %s %s", f, r.Method, r.URL.Path))
	}
	if f == expireWatches {
		p.expired = map[string]bool{}
	}
	if f == cutWatches || f == expireWatches {
		close(p.cut)
		p.cut = make(chan struct{})
	}
	return f
}

func (p *proxy) watch(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	cut, expired := p.cut, p.expired != nil && !p.expired[r.URL.Path]
	p.mu.Unlock()
	if expired {
		answer(w, http.StatusGone, "Expired")
		return
	}
	ctx, cancel := contextUntil(r.Context(), cut)
	defer cancel()
	p.forward.ServeHTTP(w, r.WithContext(ctx))
}

func (p *proxy) counts() (writes, reads int, injected []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writes, p.reads, p.injected
}

func answer(w http.ResponseWriter, code int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	fmt.Fprintf(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","code":%d,"reason":%q,"message":"injected by the proxy"}`, code, reason)
}

func contextUntil(parent context.Context, end <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	go func() {
		select {
		case <-end:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
