package watch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

// ErrRestored says that the cluster has gone back in time, so that nothing learned before holds.
var ErrRestored = errors.New("etcd has been restored from a backup")

const (
	// maxRecent is more than one because an object that a restore has removed looks like one that was deleted.
	maxRecent = 5
	// recentTimeout bounds the reading of the recent objects.
	recentTimeout = 5 * time.Second
)

// RestoreGuard notices that etcd has been restored. A restore cuts every watch, and leaves objects
// with resource versions lower than those already seen. So whenever the watch on one of a few
// often-written objects is cut, the guard reads them again, and holds back every write until it has.
type RestoreGuard struct {
	objects    []*guardedObject
	onRestored func()
	client     metadata.Interface

	// recent are the objects in the server's latest replies to this process, oldest first. They show a
	// restore of a backup so new that the others are as they were.
	recentMu sync.Mutex
	recent   []*guardedObject

	// cuts counts the watches that have been cut, and checked is the count that the last check covered.
	cuts, checked atomic.Int64
	restored      atomic.Bool
	// checking admits one check at a time.
	checking chan struct{}
}

type guardedObject struct {
	spec Spec
	mu   sync.Mutex
	// newest is the highest resource version that the object has been seen with.
	newest string
}

// NewRestoreGuard returns a guard over the objects that specs name. It learns of them through the
// sources that others start with the same specs. onRestored is called once, and must not block.
func NewRestoreGuard(onRestored func(), specs ...Spec) *RestoreGuard {
	g := &RestoreGuard{onRestored: onRestored, checking: make(chan struct{}, 1)}
	for _, spec := range specs {
		g.objects = append(g.objects, &guardedObject{spec: spec})
	}
	return g
}

// Guard has the hub's sources report to a guard. Call it before starting any.
func (h *Hub) Guard(g *RestoreGuard) {
	h.mu.Lock()
	defer h.mu.Unlock()
	g.client, h.guard = h.client.Metadata, g
}

// guarded returns the hub's guard, if any, and its entry for a spec's object, if that is guarded.
func (h *Hub) guarded(spec Spec) (*RestoreGuard, *guardedObject) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.guard != nil {
		for _, object := range h.guard.objects {
			if object.spec == spec {
				return h.guard, object
			}
		}
	}
	return h.guard, nil
}

// replied notes an object that the server has returned, usually from a write. The guard may be nil.
func (g *RestoreGuard) replied(resource schema.GroupVersionResource, key Key, version string) {
	// An aggregated API may count its resource versions in another store.
	if g == nil || kinds.IsCustom(schema.GroupKind{Group: resource.Group}) {
		return
	}
	g.recentMu.Lock()
	defer g.recentMu.Unlock()
	if len(g.recent) > 0 && atOrAfter(g.recent[0].newest, version) {
		return
	}
	object := &guardedObject{spec: Spec{Resource: resource, Namespace: key.Namespace, Name: key.Name}, newest: version}
	g.recent = append(slices.DeleteFunc(g.recent, func(o *guardedObject) bool { return o.spec == object.spec }), object)
	g.recent = g.recent[max(0, len(g.recent)-maxRecent):]
}

// saw notes a resource version of the object, which may be nil.
func (o *guardedObject) saw(version string) {
	if o == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !atOrAfter(o.newest, version) {
		o.newest = version
	}
}

// wentBack reads the object, and reports whether it or the whole store is older than it has been.
func (o *guardedObject) wentBack(ctx context.Context, client metadata.Interface) (bool, error) {
	o.mu.Lock()
	newest := o.newest
	o.mu.Unlock()
	if newest == "" {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	list, err := client.Resource(o.spec.Resource).Namespace(o.spec.Namespace).
		List(ctx, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", o.spec.Name).String()})
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("checking whether etcd has been restored: %w", err)
	}
	version := list.ResourceVersion
	if len(list.Items) > 0 {
		version = list.Items[0].ResourceVersion
	}
	return version != newest && atOrAfter(newest, version), nil
}

// watchCut notes that a restore may have happened, if the source is one that the guard relies on.
func (s *Source[T]) watchCut() {
	if s.guarded != nil {
		s.guard.cuts.Add(1)
	}
}

// checkGuard keeps a source that the guard relies on from going on after a restore.
func (s *Source[T]) checkGuard(ctx context.Context) error {
	if s.guarded == nil {
		return nil
	}
	return s.guard.check(ctx)
}

// check returns nil if there has been no restore. It makes requests only after a watch has been cut.
func (g *RestoreGuard) check(ctx context.Context) error {
	if g.checked.Load() == g.cuts.Load() && !g.restored.Load() {
		return nil
	}
	select {
	case g.checking <- struct{}{}:
		defer func() { <-g.checking }()
	case <-ctx.Done():
		return ctx.Err()
	}
	cuts := g.cuts.Load()
	if g.restored.Load() {
		return ErrRestored
	} else if g.checked.Load() == cuts {
		return nil
	}
	if back, err := g.wentBack(ctx); err != nil {
		return err
	} else if back {
		g.restored.Store(true)
		g.onRestored()
		return ErrRestored
	}
	g.checked.Store(cuts)
	return nil
}

// wentBack reports whether any object that the guard knows of is older than it has been.
func (g *RestoreGuard) wentBack(ctx context.Context) (bool, error) {
	for _, object := range g.objects {
		if back, err := object.wentBack(ctx, g.client); back || err != nil {
			return back, err
		}
	}
	g.recentMu.Lock()
	recent := slices.Clone(g.recent)
	g.recentMu.Unlock()
	reading, cancel := context.WithTimeout(ctx, recentTimeout)
	defer cancel()
	return slices.ContainsFunc(recent, func(object *guardedObject) bool {
		// It may be unreadable until we have repaired a webhook, so that must not hold writes back.
		back, _ := object.wentBack(reading, g.client)
		return back
	}), ctx.Err()
}

// Wrap puts the guard in front of a transport's writes.
func (g *RestoreGuard) Wrap(next http.RoundTripper) http.RoundTripper {
	return guardedTransport{g, next}
}

type guardedTransport struct {
	guard *RestoreGuard
	next  http.RoundTripper
}

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (t guardedTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

func (t guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		if err := t.guard.check(request.Context()); err != nil {
			if request.Body != nil {
				_ = request.Body.Close()
			}
			// The server's answer to the check must not pass for its answer to the write.
			if answer := apierrors.APIStatus(nil); errors.As(err, &answer) {
				err = errors.New(err.Error())
			}
			return nil, err
		}
	}
	return t.next.RoundTrip(request)
}
