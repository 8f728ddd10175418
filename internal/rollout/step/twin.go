package step

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func twinOf(binding payload.ID) payload.ID {
	binding.Name = apply.TwinName(binding.Name)
	return binding
}

// removeTwin deletes the temporary copy of a binding that is in place, if a crash left one.
func (t *task) removeTwin(ctx context.Context) error {
	id := twinOf(t.id)
	twin, found := t.view.Kind(t.resource, id).Get(livestate.Key(id))
	if !found || twin.Terminating != "" {
		return nil
	}
	_, err := t.writer.Delete(ctx, id.Name, twin.UID)
	return err
}

// sweepTwins deletes the copies that no step will, because the release does not enforce their
// bindings. It never holds a rollout up.
func (t *task) sweepTwins(ctx context.Context) {
	if t.Pausing {
		return
	}
	for _, kind := range []string{"ClusterRoleBinding", "RoleBinding"} {
		if err := t.sweepTwinsOf(ctx, kind); err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).V(2).Info("Cannot remove the temporary copy of a binding; still trying", "reason", err)
			t.soon(retryTime)
		}
	}
}

func (t *task) sweepTwinsOf(ctx context.Context, kind string) error {
	resource, err := t.Client.Resource(ctx, rbacv1.SchemeGroupVersion.WithKind(kind))
	if err != nil {
		return err
	}
	tended := map[watch.Key]bool{}
	for id, m := range t.applied {
		if id.Group == rbacv1.GroupName && id.Kind == kind && !removes(m) && !m.CreateOnly() {
			if !resource.Namespaced {
				id.Namespace = ""
			}
			tended[livestate.Key(twinOf(id))] = true
		}
	}
	source := t.view.Kind(resource, payload.ID{Group: rbacv1.GroupName, Kind: kind})
	for _, key := range source.Keys() {
		if twin, found := source.Get(key); found && apply.IsTwin(key.Name) && !tended[key] && twin.Terminating == "" {
			if _, err := (apply.Writer{Client: t.Client.In(resource, key.Namespace)}).Delete(ctx, key.Name, twin.UID); err != nil {
				return err
			}
		}
	}
	return nil
}
