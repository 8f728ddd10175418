package step

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/watch"
)

// createOnly creates a missing object and otherwise leaves it as it is, without even our label.
func (t *task) createOnly(ctx context.Context) rollout.Result {
	entry, known := t.Inventory.Get(t.id)
	next := inventory.For(t.id, t.Manifest.Version)
	next.CreateOnly, next.Unlabelled = true, entry.Unlabelled
	if known {
		source := t.existence(entry.Unlabelled)
		if source.State().Phase == watch.Pending {
			return unsure
		}
		if live, believed := t.cached(source); believed && live != nil {
			next.UID = live.UID
			t.Inventory.Put(next)
			return done
		}
	}
	if t.Paused {
		return done
	}
	object, created, failure := t.ensure(ctx)
	if failure != nil {
		return *failure
	}
	if created && known && !entry.Deleting && entry.DroppedIn == "" {
		t.Observer.Repaired(t.Manifest, "it was deleted")
	}
	next.UID, next.Unlabelled = object.GetUID(), object.GetLabels()[ownership.Label] != "true"
	t.Inventory.Put(next)
	t.existence(next.Unlabelled).Observe(object)
	return done
}

func (t *task) existence(unlabelled bool) *objects.Source {
	if unlabelled {
		return t.view.Named(t.resource, t.id)
	}
	return t.view.Kind(t.resource, t.id)
}

// seed creates an object that a later manifest enforces, because the steps between may need it.
func (t *task) seed(ctx context.Context) rollout.Result {
	if t.Inventory.Holds(t.id) || t.Paused {
		return done
	}
	if _, _, failure := t.ensure(ctx); failure != nil {
		return *failure
	}
	return done
}

// ensure returns the live object, which it creates if there is none.
func (t *task) ensure(ctx context.Context) (object *unstructured.Unstructured, created bool, failure *rollout.Result) {
	desired, err := t.desired(*t.inputs.Load())
	if err == nil {
		object, err = t.writer.Get(ctx, t.id.Name)
	}
	if err == nil && object == nil {
		object, err = t.writer.Seed(ctx, desired)
		created = true
	}
	if err != nil {
		return nil, false, new(t.fail(ctx, err, desired))
	}
	return object, created, nil
}
