package inventory

import (
	"cmp"
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// MarkDropped notes which entries a release lacks, given the manifests selected from it.
func (inv *Inventory) MarkDropped(version string, selected []*payload.Manifest) {
	kept := Members(selected)
	inv.mark(func(entry *Entry) {
		if entry.DroppedIn = cmp.Or(entry.DroppedIn, version); kept[entry.ID()] {
			entry.DroppedIn = ""
		}
	})
}

// MarkUndone comes before MarkDropped. After a rollback it notes the Jobs that are dropped, since the next
// update may bring them back and must know that they have run. After any other release it clears the notes.
func (inv *Inventory) MarkUndone(rollback bool, selected []*payload.Manifest) {
	kept := Members(selected)
	inv.mark(func(entry *Entry) {
		entry.Undone = rollback && entry.ID().GroupKind() == kinds.Job && !kept[entry.ID()] && (entry.Undone || entry.DroppedIn == "")
	})
}

// MarkOff notes which entries belong to components that are switched off, given their manifests and those that are applied.
func (inv *Inventory) MarkOff(off, applied []*payload.Manifest) {
	if len(off) == 0 {
		return
	}
	components, kept := map[payload.ID]string{}, Members(applied)
	for _, m := range off {
		for id := range Members([]*payload.Manifest{m}) {
			components[id], _ = m.Annotation(names.ComponentAnnotation)
		}
	}
	inv.mark(func(entry *Entry) {
		if !kept[entry.ID()] {
			entry.Off = cmp.Or(components[entry.ID()], entry.Off)
		}
	})
}

func (inv *Inventory) mark(change func(*Entry)) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	for id, s := range inv.home {
		entry := s.entries[id]
		if change(&entry); entry != s.entries[id] {
			s.entries[id] = entry
			inv.touch(s)
		}
	}
}

// Members returns the identities under which the objects of some manifests may be entered. Only the
// server knows whether a manifest's namespace counts, so each is there with and without it.
func Members(manifests []*payload.Manifest) map[payload.ID]bool {
	members := make(map[payload.ID]bool, 2*len(manifests))
	for _, m := range manifests {
		members[m.ID], members[payload.ID{Group: m.ID.Group, Kind: m.ID.Kind, Name: m.ID.Name}] = true, true
	}
	return members
}

// ForgetDeletedOrphans removes the entries of objects that were dropped or switched off, and that someone has
// deleted since. Nothing watches those, so it asks for each. One that cannot be read keeps its entry.
func (inv *Inventory) ForgetDeletedOrphans(ctx context.Context, client *kube.Client) (failures error) {
	for _, entry := range inv.All() {
		if entry.DroppedIn+entry.Off == "" || entry.Undone || entry.Arriving || ctx.Err() != nil {
			continue
		}
		gone, err := isGone(ctx, client, entry)
		if failures = errors.Join(failures, err); gone {
			inv.removeIf(entry.ID(), func(now Entry) bool { return now == entry }) // A release may have brought it back.
		}
	}
	return failures
}

func isGone(ctx context.Context, client *kube.Client, entry Entry) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	resource, err := client.AnyVersion(ctx, schema.GroupVersionKind{Group: entry.Group, Version: entry.Version, Kind: entry.Kind})
	if meta.IsNoMatchError(err) {
		return false, nil // The API may be back, with its objects.
	} else if err != nil {
		return false, err
	}
	_, err = client.Metadata.Resource(resource.GroupVersionResource).Namespace(entry.Namespace).Get(ctx, entry.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return true, nil
	}
	return false, err
}
