// Package livestate watches what a release's steps depend on. A watch runs for as long as some step
// used it on its last turn.
package livestate

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Source is a watch on objects.
type Source = watch.Source[*Summary]

// User names a holder of watches. A step keeps its name, and so its watches, across releases.
type User struct {
	ID   payload.ID
	Role order.Role
}

// Store shares watches among their users.
type Store struct {
	hub  *watch.Hub
	wake func(topic payload.ID)

	mu      sync.Mutex
	watches map[watchKey]*shared
	held    map[User][]watchKey
}

// watchKey tells watches apart. rules is set for one that judges its object by those health rules.
type watchKey struct {
	watch.Spec
	rules string
}

type shared struct {
	source interface{ Stop() }
	users  int
}

// NewStore returns a store that calls wake, which must not block, with the topic of each change.
func NewStore(hub *watch.Hub, wake func(topic payload.ID)) *Store {
	return &Store{hub: hub, wake: wake, watches: map[watchKey]*shared{}, held: map[User][]watchKey{}}
}

// View gathers the watches and topics of one turn.
type View struct {
	store *Store
	specs []watchKey
	// Topics are woken when something that the view has read changes.
	Topics []payload.ID
}

// View begins a turn. Its watches last for good unless it is kept for a user.
func (s *Store) View() *View { return &View{store: s} }

// Keep ends a turn, releasing what the user held before.
func (v *View) Keep(user User) {
	s := v.store
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(user)
	if len(v.specs) > 0 {
		s.held[user] = v.specs
	}
}

// Retain releases the watches of every user but those that keep accepts.
func (s *Store) Retain(keep func(User) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for user := range s.held {
		if !keep(user) {
			s.release(user)
		}
	}
}

func (s *Store) release(user User) {
	for _, spec := range s.held[user] {
		w := s.watches[spec]
		if w.users--; w.users == 0 {
			w.source.Stop()
			delete(s.watches, spec)
		}
	}
	delete(s.held, user)
}

func use[T any](v *View, spec watch.Spec, summarize func(*unstructured.Unstructured) T, topic func(watch.Key) payload.ID) *watch.Source[T] {
	return useKeyed(v, watchKey{Spec: spec}, summarize, topic)
}

func useKeyed[T any](v *View, spec watchKey, summarize func(*unstructured.Unstructured) T, topic func(watch.Key) payload.ID) *watch.Source[T] {
	s := v.store
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[spec]
	if w == nil {
		w = &shared{source: watch.Start(s.hub, spec.Spec, summarize, func(key watch.Key) { s.wake(topic(key)) })}
		s.watches[spec] = w
	}
	w.users++
	v.specs = append(v.specs, spec)
	return w.source.(*watch.Source[T])
}

// Key returns an object's key within a source.
func Key(id payload.ID) watch.Key { return watch.Key{Namespace: id.Namespace, Name: id.Name} }

// Kind returns the watch on our objects of id's kind. It has every ClusterOperator, ours or not.
func (v *View) Kind(resource kube.Resource, id payload.ID) *Source {
	spec := watch.Spec{Resource: resource.GroupVersionResource, Labels: names.ManagedLabel + "=true"}
	if id.GroupKind() == kinds.ClusterOperator {
		spec.Labels = ""
	}
	v.Topics = append(v.Topics, id, payload.ID{Group: id.Group, Kind: id.Kind})
	return use(v, spec, Summarize, func(key watch.Key) payload.ID {
		return payload.ID{Group: id.Group, Kind: id.Kind, Namespace: key.Namespace, Name: key.Name}
	})
}

// Named returns a watch on whether one object exists, for an object that lacks our label.
func (v *View) Named(resource kube.Resource, id payload.ID) *Source {
	v.Topics = append(v.Topics, id)
	spec := watch.Spec{Resource: resource.GroupVersionResource, Namespace: id.Namespace, Name: id.Name, MetadataOnly: true}
	return use(v, spec, summarizeMetadata, func(watch.Key) payload.ID { return id })
}

// Whole is Named, with the object's full summary.
func (v *View) Whole(resource kube.Resource, id payload.ID) *Source {
	v.Topics = append(v.Topics, id)
	spec := watch.Spec{Resource: resource.GroupVersionResource, Namespace: id.Namespace, Name: id.Name}
	return use(v, spec, Summarize, func(watch.Key) payload.ID { return id })
}

// Judged is Named, with the verdict of health rules that the object does not carry itself.
func (v *View) Judged(resource kube.Resource, id payload.ID, rules string) *Source {
	v.Topics = append(v.Topics, id)
	spec := watch.Spec{Resource: resource.GroupVersionResource, Namespace: id.Namespace, Name: id.Name}
	return useKeyed(v, watchKey{spec, rules}, func(object *unstructured.Unstructured) *Summary {
		summary := summarizeMetadata(object)
		summary.Ruled = new(healthrule.Judge(rules, object))
		return summary
	}, func(watch.Key) payload.ID { return id })
}
