// Package inventory remembers what the operator has applied. An entry, not a label, is what proves
// that an object is ours, and its digests are what spare the object a write.
package inventory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Format is the version of the stored form: ConfigMaps cvo-inventory-N, each a JSON array of entries.
const Format = 1

const (
	kind = "inventory"
	// shardSize keeps a ConfigMap under its limit even if every name has the greatest length.
	shardSize = 500
)

// Entry is one object.
type Entry struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Version is the API version last used. It is no part of the object's identity.
	Version string    `json:"version"`
	UID     types.UID `json:"uid"`
	// Manifest is the digest of what was sent, and Live that of our fields in the server's reply.
	Manifest string `json:"manifest,omitempty"`
	Live     string `json:"live,omitempty"`
	// Unmet names the fields that the server did not store as given. For a custom resource, Schema
	// then identifies the content of its CRD.
	Unmet  string `json:"unmet,omitempty"`
	Schema string `json:"schema,omitempty"`
	// CreateOnly is set if the object's content belongs to someone else.
	CreateOnly bool `json:"createOnly,omitempty"`
	// Unlabelled is set for an object that lacks our label and is not given it, as one that is create-only.
	Unlabelled bool `json:"unlabelled,omitempty"`
	// Finished is set for a Job that has succeeded, and Expires if it had a TTL then.
	Finished bool `json:"finished,omitempty"`
	Expires  bool `json:"expires,omitempty"`
	// StartedBy is the image of the release that started a Job.
	StartedBy string `json:"startedBy,omitempty"`
	// Occasion is the install, update or rollback that last started a Job, or that passed it over if Skipped is set.
	Occasion string `json:"occasion,omitempty"`
	Skipped  bool   `json:"skipped,omitempty"`
	// Arriving is set for a Job that says when it runs, from when its component is found to be new until that is installed.
	Arriving bool `json:"arriving,omitempty"`
	// Undone is set for a Job that a rollback has dropped. Its entry outlives it until the next update is complete.
	Undone bool `json:"undone,omitempty"`
	// Deleting is set from when a release deletes the object until it is gone.
	Deleting bool `json:"deleting,omitempty"`
	// DroppedIn is the first release that lacked the object, if the current one does.
	DroppedIn string `json:"droppedIn,omitempty"`
	// Off is the name of the object's optional component, from when that is switched off until the next write.
	Off string `json:"off,omitempty"`
}

// IsHeld reports whether the object is one that the current release keeps in place.
func (e Entry) IsHeld() bool { return e.DroppedIn == "" && e.Off == "" && !e.Deleting }

// For returns an entry that only names an object.
func For(id payload.ID, version string) Entry {
	return Entry{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Version: version}
}

// ID returns the object's identity.
func (e Entry) ID() payload.ID {
	return payload.ID{Group: e.Group, Kind: e.Kind, Namespace: e.Namespace, Name: e.Name}
}

type shard struct {
	entries map[payload.ID]Entry
	dirty   bool
	// unsaved holds the entries that have been put since the ConfigMap last took them in.
	unsaved map[payload.ID]bool
}

func newShard() *shard {
	return &shard{entries: map[payload.ID]Entry{}, unsaved: map[payload.ID]bool{}}
}

// Inventory is safe for concurrent use. Its Flusher saves it.
type Inventory struct {
	*recordstore.Flusher
	store recordstore.Store

	mu sync.RWMutex
	// shards has nil for each ConfigMap in a later format, so that it is never overwritten.
	shards map[string]*shard
	home   map[payload.ID]*shard
}

// Open reads the inventory among a store's records. What cannot be read is returned as errors, and its
// objects are applied once more and entered anew. The next save replaces a damaged ConfigMap, and
// leaves alone one that a later release wrote.
func Open(store recordstore.Store, records []corev1.ConfigMap) (*Inventory, []error) {
	inv := &Inventory{store: store, shards: map[string]*shard{}, home: map[payload.ID]*shard{}}
	inv.Flusher = recordstore.NewFlusher(inv.save)
	var unreadable []error
	for i := range records {
		if records[i].Labels[names.RecordLabel] != kind {
			continue
		}
		entries, err := decode(&records[i])
		if err != nil {
			unreadable = append(unreadable, err)
		}
		if errors.As(err, new(*recordstore.NewerError)) {
			inv.shards[records[i].Name] = nil
			continue
		}
		s := newShard()
		if inv.shards[records[i].Name] = s; err != nil {
			inv.touch(s)
		}
		for _, entry := range entries {
			if inv.home[entry.ID()] == nil {
				s.entries[entry.ID()], inv.home[entry.ID()] = entry, s
			}
		}
	}
	return inv, unreadable
}

func decode(configMap *corev1.ConfigMap) ([]Entry, error) {
	entries, err := recordstore.Decode[[]Entry](configMap, Format)
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Kind == "" || e.Name == "" }) {
		return nil, fmt.Errorf("configmap %s: an entry has no kind or no name", configMap.Name)
	}
	return entries, err
}

// Get returns an object's entry.
func (inv *Inventory) Get(id payload.ID) (Entry, bool) {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	if s := inv.home[id]; s != nil {
		return s.entries[id], true
	}
	return Entry{}, false
}

// Lookup is Get for the ID in a manifest, which may give a namespace to a cluster-scoped object.
func (inv *Inventory) Lookup(id payload.ID) (Entry, bool) {
	if entry, ok := inv.Get(id); ok {
		return entry, true
	}
	id.Namespace = ""
	return inv.Get(id)
}

// Holds reports whether the current release has applied the object of a manifest.
func (inv *Inventory) Holds(id payload.ID) bool {
	entry, ok := inv.Lookup(id)
	return ok && entry.IsHeld()
}

// Saved reports whether the last entry that was put for an object has been stored.
func (inv *Inventory) Saved(id payload.ID) bool {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	s := inv.home[id]
	return s != nil && !s.unsaved[id]
}

// SavedTopic is the topic of a rollout that is woken each time that the inventory has been saved.
func SavedTopic() payload.ID { return payload.ID{Group: names.Group, Kind: kind} }

// Deleting returns the objects whose deletion is under way, sorted.
func (inv *Inventory) Deleting() []payload.ID {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	var ids []payload.ID
	for _, s := range inv.shards {
		if s == nil {
			continue
		}
		for id, entry := range s.entries {
			if entry.Deleting {
				ids = append(ids, id)
			}
		}
	}
	slices.SortFunc(ids, func(a, b payload.ID) int { return compare(For(a, ""), For(b, "")) })
	return ids
}

// All returns every entry, sorted.
func (inv *Inventory) All() []Entry {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	all := make([]Entry, 0, len(inv.home))
	for id, s := range inv.home {
		all = append(all, s.entries[id])
	}
	slices.SortFunc(all, compare)
	return all
}

func compare(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// Put adds or replaces an entry.
func (inv *Inventory) Put(entry Entry) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	id := entry.ID()
	if inv.home[id] == nil {
		inv.home[id] = inv.withRoom()
	}
	if s := inv.home[id]; s.entries[id] != entry {
		s.entries[id], s.unsaved[id] = entry, true
		inv.touch(s)
	}
}

func (inv *Inventory) withRoom() *shard {
	for n := 0; ; n++ {
		name := fmt.Sprintf("cvo-inventory-%d", n)
		s, taken := inv.shards[name]
		if !taken {
			s = newShard()
			inv.shards[name] = s
		}
		if s != nil && len(s.entries) < shardSize {
			return s
		}
	}
}

func (inv *Inventory) touch(s *shard) {
	s.dirty = true
	inv.Changed()
}

// Remove forgets an object.
func (inv *Inventory) Remove(id payload.ID) { inv.removeIf(id, func(Entry) bool { return true }) }

func (inv *Inventory) removeIf(id payload.ID, match func(Entry) bool) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	if s := inv.home[id]; s != nil && match(s.entries[id]) {
		delete(s.entries, id)
		delete(s.unsaved, id)
		delete(inv.home, id)
		inv.touch(s)
	}
}

// Lost writes a ConfigMap of the inventory again, after someone changed or deleted it.
func (inv *Inventory) Lost(name string) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	if s := inv.shards[name]; s != nil {
		inv.touch(s)
	}
}

func (inv *Inventory) save(ctx context.Context) error {
	inv.mu.RLock()
	shards := maps.Clone(inv.shards)
	inv.mu.RUnlock()
	for name, s := range shards {
		entries, dirty := inv.take(s)
		if !dirty {
			continue
		}
		content, err := json.Marshal(entries)
		if err == nil {
			err = inv.store.Put(ctx, kind, name, Format, content)
		}
		if err != nil {
			inv.Lost(name)
			return err
		}
		inv.noteSaved(s, entries)
	}
	return nil
}

func (inv *Inventory) noteSaved(s *shard, entries []Entry) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for _, entry := range entries {
		if s.entries[entry.ID()] == entry {
			delete(s.unsaved, entry.ID())
		}
	}
	if len(s.unsaved) == 0 {
		s.unsaved = map[payload.ID]bool{} // A map keeps the room that it once needed.
	}
}

// take returns a shard's entries if it is dirty, and marks it clean.
func (inv *Inventory) take(s *shard) ([]Entry, bool) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	if s == nil || !s.dirty {
		return nil, false
	}
	s.dirty = false
	entries := slices.AppendSeq([]Entry{}, maps.Values(s.entries))
	slices.SortFunc(entries, compare)
	return entries, true
}
