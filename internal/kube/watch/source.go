package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// Spec says what to watch. Every field but Resource narrows it.
type Spec struct {
	Resource  schema.GroupVersionResource
	Namespace string
	Name      string
	// Labels and Fields are selectors. Fields is for a Spec without a Name.
	Labels, Fields string
	// MetadataOnly asks the server for nothing but each object's metadata.
	MetadataOnly bool
}

// Key names an object within a source.
type Key struct{ Namespace, Name string }

// Phase says how far a source's content can be trusted.
type Phase int

const (
	// Pending means that the first list has not ended.
	Pending Phase = iota
	// Synced means that the content follows the server, by watch or else by polling.
	Synced
	// NotServed means that the server has no such API, and so no such objects.
	NotServed
	// Failed means that the last list failed. The content is what was known before.
	Failed
)

// State is a source's phase, with the error if it has failed.
type State struct {
	Phase Phase
	Err   error
	// HasSynced reports whether the source has ever had an answer, so that its content means something.
	HasSynced bool
	// RefusedSince is when the server began to answer lists with errors. It is zero while the server
	// cannot be reached at all.
	RefusedSince time.Time
}

// Source holds a summary of each object that a Spec selects. Summaries are shared: do not modify them.
type Source[T any] struct {
	spec      Spec
	summarize func(*unstructured.Unstructured) T
	notify    func(Key)
	// watching is called each time that a watch has been opened, with how long it should last.
	watching func(time.Duration)
	stop     context.CancelFunc
	// guard is the hub's, or nil. guarded is nil unless the guard relies on the object.
	guard   *RestoreGuard
	guarded *guardedObject

	mu    sync.RWMutex
	items map[Key]item[T]
	state State
	// position is the resource version up to which the server's changes have been seen.
	position string
}

type item[T any] struct {
	value   T
	version string
	// observed is when Observe stored the item ahead of the watch; zero if the watch delivered it.
	observed time.Time
}

// Start begins watching. notify gets the key of each object whose summary changed, and the zero
// Key when State changed. It must not block.
func Start[T any](hub *Hub, spec Spec, summarize func(*unstructured.Unstructured) T, notify func(Key)) *Source[T] {
	return start(hub, spec, summarize, notify, func(time.Duration) {})
}

func start[T any](hub *Hub, spec Spec, summarize func(*unstructured.Unstructured) T, notify func(Key), watching func(time.Duration)) *Source[T] {
	ctx, stop := context.WithCancel(hub.ctx)
	s := &Source[T]{spec: spec, summarize: summarize, notify: notify, watching: watching, stop: stop, items: map[Key]item[T]{}}
	s.guard, s.guarded = hub.guarded(spec)
	hub.wg.Go(func() { s.run(ctx, hub) })
	return s
}

// Stop ends the watch.
func (s *Source[T]) Stop() { s.stop() }

// State says how far the content can be trusted.
func (s *Source[T]) State() State {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.state
}

// Get returns one object's summary.
func (s *Source[T]) Get(key Key) (T, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	found, ok := s.items[key]
	return found.value, ok
}

// One returns the summary of the object that the Spec names, or the zero value.
func (s *Source[T]) One() T {
	value, _ := s.Get(Key{Namespace: s.spec.Namespace, Name: s.spec.Name})
	return value
}

// Keys returns every object's key, by namespace and name.
func (s *Source[T]) Keys() []Key {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.keys()
}

func (s *Source[T]) keys() []Key {
	return slices.SortedFunc(maps.Keys(s.items), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
}

// List returns every summary, in the order of Keys.
func (s *Source[T]) List() []T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	values := make([]T, len(s.items))
	for i, key := range s.keys() {
		values[i] = s.items[key].value
	}
	return values
}

// Observe stores an object that the server has just returned, so that readers do not act on an
// older state while the watch catches up. It returns the object's summary.
func (s *Source[T]) Observe(object *unstructured.Unstructured) T {
	key, next := s.itemFor(object)
	next.observed = time.Now()
	s.mu.Lock()
	old, had := s.items[key]
	isNews := !atOrAfter(s.position, next.version) && !atOrAfter(old.version, next.version)
	if isNews {
		s.items[key] = next
	}
	s.mu.Unlock()
	if s.guarded == nil {
		s.guard.replied(s.spec.Resource, key, next.version)
	}
	// The watch event that follows will find nothing changed, and so tell nobody.
	if isNews && (!had || !reflect.DeepEqual(old.value, next.value)) {
		s.notify(key)
	}
	return next.value
}

func (s *Source[T]) itemFor(object *unstructured.Unstructured) (Key, item[T]) {
	key := Key{Namespace: object.GetNamespace(), Name: object.GetName()}
	s.guarded.saw(object.GetResourceVersion())
	return key, item[T]{version: object.GetResourceVersion(), value: s.summarize(object)}
}

// atOrAfter is false for versions that cannot be compared, as an aggregated API's may not.
func atOrAfter(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order >= 0
}

// ahead reports whether an item came from Observe and is newer than what the watch now delivers.
// The time limit lets the watch win in the end when etcd was restored and versions went back.
func (i item[T]) ahead(version string) bool {
	return time.Since(i.observed) < 30*time.Second && i.version != version && atOrAfter(i.version, version)
}

func (s *Source[T]) apply(object *unstructured.Unstructured, deleted bool) {
	key := Key{Namespace: object.GetNamespace(), Name: object.GetName()}
	next := item[T]{version: object.GetResourceVersion()}
	s.guarded.saw(next.version)
	s.mu.RLock()
	old, had := s.items[key]
	s.mu.RUnlock()
	if had && old.version == next.version {
		next.value = old.value
	} else if !deleted {
		next.value = s.summarize(object)
	}

	s.mu.Lock()
	s.position = next.version
	old, had = s.items[key]
	changed := false
	switch {
	case had && old.ahead(next.version):
	case deleted:
		delete(s.items, key)
		changed = true
	default:
		s.items[key] = next
		changed = !had || !reflect.DeepEqual(old.value, next.value)
	}
	s.mu.Unlock()
	if changed {
		s.notify(key)
	}
}

// replace installs the result of a list, made at the given version.
func (s *Source[T]) replace(items map[Key]item[T], version string, phase Phase) {
	var changed []Key
	s.mu.Lock()
	for key, old := range s.items {
		if _, listed := items[key]; old.ahead(version) {
			items[key] = old
		} else if !listed {
			changed = append(changed, key)
		}
	}
	for key, next := range items {
		if old, had := s.items[key]; !had || !reflect.DeepEqual(old.value, next.value) {
			changed = append(changed, key)
		}
	}
	if s.state.Phase != phase {
		changed = append(changed, Key{})
	}
	s.items, s.position, s.state = items, version, State{Phase: phase, HasSynced: true}
	s.mu.Unlock()
	for _, key := range changed {
		s.notify(key)
	}
}

func (s *Source[T]) fail(err error) (first bool) {
	s.mu.Lock()
	first = s.state.Phase != Failed
	s.state.Phase, s.state.Err = Failed, err
	if answer := apierrors.APIStatus(nil); !errors.As(err, &answer) {
		s.state.RefusedSince = time.Time{}
	} else if s.state.RefusedSince.IsZero() {
		s.state.RefusedSince = time.Now()
	}
	s.mu.Unlock()
	if first {
		s.notify(Key{})
	}
	return first
}
