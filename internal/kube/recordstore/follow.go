package recordstore

import (
	"context"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// versions remembers the resource version with which each record was last read or written.
type versions struct {
	// writing is held for reading during each write, so that a watch event can wait for the write's reply.
	writing sync.RWMutex
	mu      sync.Mutex
	known   map[string]string
}

func (v *versions) set(name, version string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.known[name] = version
}

// settled returns the versions once no write is under way.
func (v *versions) settled() map[string]string {
	v.writing.Lock()
	defer v.writing.Unlock()
	v.mu.Lock()
	defer v.mu.Unlock()
	return maps.Clone(v.known)
}

// Follow calls lost with the name of each record that someone else has changed or deleted since
// this store read or wrote it. It returns when ctx ends.
func (s Store) Follow(ctx context.Context, hub *watch.Hub, lost func(name string)) {
	var mu sync.Mutex
	pending, changed := map[watch.Key]bool{}, make(chan struct{}, 1)
	spec := watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: s.Namespace, Labels: names.RecordLabel, MetadataOnly: true}
	source := watch.Start(hub, spec, (*unstructured.Unstructured).GetResourceVersion, func(key watch.Key) {
		mu.Lock()
		defer mu.Unlock()
		pending[key] = true
		signal(changed)
	})
	defer source.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		mu.Lock()
		keys := pending
		pending = map[watch.Key]bool{}
		mu.Unlock()
		for name, ours := range s.versions.settled() {
			key := watch.Key{Namespace: s.Namespace, Name: name}
			live, exists := source.Get(key)
			order, _ := resourceversion.CompareResourceVersion(live, ours)
			// The zero key stands for the first list, which brings no event for a record that was deleted before it.
			if (keys[key] || keys[watch.Key{}]) && source.State().HasSynced && (!exists || order > 0) {
				lost(name)
			}
		}
	}
}
