package step

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
)

// createOnly creates a missing object and otherwise leaves it as it is, without even our label.
func (t *task) createOnly(ctx context.Context) enforced {
	entry, known := t.Inventory.Get(t.id)
	var live *livestate.Summary
	if known {
		source := t.existence(entry.Unlabelled)
		if source.State().Phase == watch.Pending {
			return stop(unsure)
		}
		cached, believed := t.cached(source)
		if believed && cached == nil && Expired(t.Manifest, entry) {
			return enforced{}
		} else if believed {
			live = cached
		}
	}
	next := inventory.For(t.id, t.Manifest.Version)
	next.CreateOnly, next.Unlabelled = true, entry.Unlabelled
	if live == nil {
		if t.Paused {
			return enforced{lack: &awaitingResume}
		}
		object, created, failure := t.ensure(ctx)
		if failure != nil {
			return stop(*failure)
		}
		if created && known && !entry.Deleting && entry.DroppedIn == "" {
			t.Observer.Repaired(t.Manifest, "it was deleted")
		}
		next.Unlabelled = object.GetLabels()[names.ManagedLabel] != "true"
		live = t.existence(next.Unlabelled).Observe(object)
	}
	t.Inventory.Put(t.carryOver(entry, next, live))
	return enforced{live: live}
}

func (t *task) existence(unlabelled bool) *livestate.Source {
	switch {
	case !unlabelled:
		return t.view.Kind(t.resource, t.id)
	case t.id.GroupKind() == kinds.Job:
		return t.view.Whole(t.resource, t.id)
	}
	return t.view.Named(t.resource, t.id)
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
		object, err = HoldingTTL(desired, func(desired *unstructured.Unstructured) (*unstructured.Unstructured, error) {
			return t.writer.CreateByApply(ctx, desired)
		})
		created = true
	}
	if err != nil {
		return nil, false, new(t.fail(ctx, err, desired))
	}
	return object, created, nil
}
