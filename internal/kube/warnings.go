package kube

import (
	"context"
	"sync"

	"k8s.io/klog/v2"
)

// warnOnce logs each of the server's warnings the first time that it is sent.
type warnOnce struct {
	mu   sync.Mutex
	seen map[string]bool
}

func (w *warnOnce) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, message string) {
	const remembered = 1000
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen[message] {
		return
	}
	if w.seen == nil || len(w.seen) >= remembered {
		w.seen = map[string]bool{}
	}
	w.seen[message] = true
	klog.FromContext(ctx).V(2).Info("The API server warns", "warning", message)
}
