package step

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// remove deletes an object, once and only in an update, and then follows it until it is gone.
func (t *task) remove(ctx context.Context) rollout.Result {
	if _, err := t.Manifest.Removal(); err != nil {
		return t.fail(ctx, flaw{err}, nil)
	}
	deletes := t.Mode == order.Update && !t.Paused && !t.removed(false)
	if !deletes && !t.deleting() {
		return done
	}
	switch err := t.locate(ctx, t.Client.AnyVersion); {
	case meta.IsNoMatchError(err):
		// The release may have deleted the kind's CRD since, and no such object can exist.
		t.Inventory.Remove(t.id)
		return done
	case err != nil:
		return t.fail(ctx, err, nil)
	}
	if deletes {
		existed, err := t.writer.Delete(ctx, t.id.Name, "")
		if err != nil {
			return t.fail(ctx, err, nil)
		}
		t.removed(true)
		if !existed {
			t.Inventory.Remove(t.id)
			return done
		}
		klog.FromContext(ctx).V(2).Info("Deleted", "object", t.Manifest.String())
		entry := inventory.For(t.id, t.resource.Version)
		entry.Deleting = true
		t.Inventory.Put(entry)
	}
	source := t.view.Named(t.resource, t.id)
	if source.State().Phase == watch.Pending {
		return done
	}
	if !source.State().Known {
		return rollout.Result{State: rollout.Done, Deleting: "it cannot be read"}
	} else if live := source.One(); live != nil && live.Terminating != "" {
		return rollout.Result{State: rollout.Done, Deleting: live.Terminating}
	}
	if t.deleting() {
		t.Inventory.Remove(t.id)
	}
	t.soon(atOnce) // The next turn ends the watch on the object.
	return done
}

// removed reports whether this rollout has deleted the object, and can note that it has.
func (t *task) removed(now bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now {
		t.deleted[t.Manifest] = true
	}
	return t.deleted[t.Manifest]
}

func (t *task) deleting() bool {
	id := t.id
	entry, known := t.Inventory.Get(id)
	if id.Namespace = ""; !known {
		entry, _ = t.Inventory.Get(id)
	}
	return entry.Deleting
}
