package step

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// deleter runs the steps of manifests that delete their object.
type deleter struct {
	client    *kube.Client
	inventory *inventory.Inventory
	// deleted holds the manifests whose deletion this rollout has sent.
	deleted sync.Map
}

// delete deletes an object once, and then watches it until it is gone.
func (d *deleter) delete(ctx context.Context, t *turn) (_ rollout.Result, err error) {
	if _, err := t.Manifest.Removal(); err != nil {
		return rollout.Result{}, write.ManifestError{Err: err}
	}
	_, sent := d.deleted.Load(t.Manifest)
	due := !sent && write.Decide(write.Facts{Manifest: t.Manifest, Mode: t.Mode, Paused: t.Paused}).Action == write.Delete
	if !due && !d.isDeleting(t.object.ID) {
		return done, nil
	}
	switch t.object, err = write.Locate(ctx, d.client, t.Manifest); {
	case meta.IsNoMatchError(err):
		// The release may have deleted the kind's CRD since, and no such object can exist.
		d.inventory.Remove(t.object.ID)
		return done, nil
	case err != nil:
		return rollout.Result{}, err
	}
	if due {
		existed, err := t.object.Delete(ctx)
		if err != nil {
			return rollout.Result{}, err
		}
		d.deleted.Store(t.Manifest, true)
		if !existed {
			d.inventory.Remove(t.object.ID)
			return done, nil
		}
		klog.FromContext(ctx).V(2).Info("Deleted", "object", t.Manifest.String())
		entry := inventory.For(t.object.ID, t.object.Resource.Version)
		entry.Deleting = true
		d.inventory.Put(entry)
	}
	return d.watchDeletion(t), nil
}

// watchDeletion describes a deleted object while it still exists, and forgets it once it is gone.
// The step is done either way, but not before it can tell which: a deletion may block the next update.
func (d *deleter) watchDeletion(t *turn) rollout.Result {
	source := t.view.Named(t.object.Resource, t.object.ID)
	if state := source.State(); state.Phase == watch.Pending {
		return awaitingSync
	} else if !state.HasSynced {
		return rollout.Result{State: rollout.Done, Deleting: "it cannot be read"}
	}
	if live := source.One(); live != nil && live.Terminating != "" {
		return rollout.Result{State: rollout.Done, Deleting: live.Terminating}
	}
	if d.isDeleting(t.object.ID) {
		d.inventory.Remove(t.object.ID)
	}
	t.recheckIn(atOnce) // That turn does not look at the object, which stops the watch on it.
	return done
}

func (d *deleter) isDeleting(id payload.ID) bool {
	entry, _ := d.inventory.Lookup(id)
	return entry.Deleting
}
