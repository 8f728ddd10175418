package step

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// twinRemover deletes the temporary copies of bindings that a crash has left. See apply.TwinName.
type twinRemover struct {
	client  *kube.Client
	applied map[payload.ID]*payload.Manifest
}

func hasTwins(rules kinds.Rules) bool { return rules.Replace == kinds.OnRoleRef }

func twinOf(binding payload.ID) payload.ID {
	binding.Name = apply.TwinName(binding.Name)
	return binding
}

// removeOwn deletes the copy of the step's object, which exists, if that is an enforced binding.
func (r twinRemover) removeOwn(ctx context.Context, t *turn) error {
	if !hasTwins(kinds.Of(t.object.ID.GroupKind())) || t.Paused || !write.Enforces(t.Manifest) {
		return nil
	}
	id := twinOf(t.object.ID)
	return r.remove(ctx, t.object.Resource, t.view.Kind(t.object.Resource, id), livestate.Key(id))
}

// sweep deletes the copies that no step will, because the release does not enforce their
// bindings. It never holds a rollout up.
func (r twinRemover) sweep(ctx context.Context, t *turn) {
	if t.Pausing {
		return
	}
	for _, kind := range kinds.Matching(hasTwins) {
		if err := r.sweepKind(ctx, t, kind); err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).V(2).Info("Cannot remove the temporary copy of a binding; still trying", "reason", err)
			t.recheckIn(retryTime)
		}
	}
}

func (r twinRemover) sweepKind(ctx context.Context, t *turn, kind schema.GroupKind) error {
	resource, err := r.client.Resource(ctx, kind.WithVersion(rbacv1.SchemeGroupVersion.Version))
	if err != nil {
		return err
	}
	hasStep := map[watch.Key]bool{}
	for id, m := range r.applied {
		if id.GroupKind() == kind && write.Enforces(m) {
			if !resource.Namespaced {
				id.Namespace = ""
			}
			hasStep[livestate.Key(twinOf(id))] = true
		}
	}
	source := t.view.Kind(resource, payload.ID{Group: kind.Group, Kind: kind.Kind})
	for _, key := range source.Keys() {
		if apply.IsTwin(key.Name) && !hasStep[key] {
			if err := r.remove(ctx, resource, source, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// remove deletes a copy, if a watch shows it and it is not being deleted already.
func (r twinRemover) remove(ctx context.Context, resource kube.Resource, source *livestate.Source, key watch.Key) error {
	twin, found := source.Get(key)
	if !found || twin.Terminating != "" {
		return nil
	}
	_, err := apply.Writer{Client: r.client.In(resource, key.Namespace)}.Delete(ctx, key.Name, twin.UID)
	return err
}
