package plan

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
)

// trial is the dry run of one step.
type trial struct {
	*planner
	*rehearsal
	actor  actor
	inputs desiredstate.Inputs
	// live and desired are nil until known.
	live, desired *unstructured.Unstructured
	// revives is set for a scale to zero that is undone, and reruns for a failed Job that gets another run.
	revives, reruns bool
}

// run returns an error only if the cluster is out of reach.
func (t *trial) run(ctx context.Context) error {
	err := t.try(ctx)
	for tries := 0; apierrors.IsConflict(err) && tries < 4; tries++ {
		err = t.try(ctx)
	}
	var network net.Error
	if errors.As(err, &network) && !network.Timeout() || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if err != nil {
		t.refusal = new(apply.Classify(err, t.redactable()))
	}
	return nil
}

// redactable returns an object with every value that a refusal must not quote, old and new.
func (t *trial) redactable() *unstructured.Unstructured {
	data := map[string]any{}
	for i, object := range []*unstructured.Unstructured{t.live, t.desired} {
		if object != nil {
			values, _ := object.Object["data"].(map[string]any)
			for key, value := range values {
				data[fmt.Sprint(i, key)] = value
			}
		}
	}
	object := &unstructured.Unstructured{Object: map[string]any{"data": data}}
	object.SetGroupVersionKind(t.manifest.GVK())
	return object
}

func (t *trial) flaw(err error) error {
	t.flawed = true
	return err
}

func (t *trial) try(ctx context.Context) error {
	if step.Removes(t.manifest) {
		return t.remove(ctx)
	}
	resource, err := t.client.Resource(ctx, t.manifest.GVK())
	if meta.IsNoMatchError(err) {
		return errors.Join(err, t.unserved(ctx))
	} else if err != nil {
		return err
	}
	if err := t.read(ctx, resource); err != nil {
		return err
	}
	var live *livestate.Summary
	if t.live != nil {
		if live = livestate.Summarize(t.live); live.CRD != nil {
			t.storedVersions = live.CRD.StoredVersions
		}
		if step.Terminating(live) {
			t.stuck = live.Terminating
		} else if live.Job().Failed {
			t.stuck = live.Health.Failure
		}
	}
	var entry inventory.Entry
	known := false
	if t.installed.Inventory != nil && !t.vacated {
		entry, known = t.installed.Inventory.Get(t.ID())
	}
	createOnly := t.manifest.CreateOnly()
	if !createOnly && step.ScaledToZero(t.manifest, live) {
		autoscaled, err := t.autoscaled(ctx, t.ID())
		if t.revives = !autoscaled; err != nil {
			return err
		}
	}
	t.reruns = step.Reruns(t.target.Image, entry, live)
	due := t.revives || t.reruns || step.Due(t.manifest, desiredstate.Digest(t.manifest, t.inputs), entry, live)
	if createOnly && (live != nil || step.Expired(t.manifest, entry)) || !createOnly && !due {
		if t.Action, t.trimmed = None, entry.Schema != "" && !createOnly; t.trimmed {
			err = t.shape()
			if t.Action = None; err == nil {
				t.ask()
			}
		}
		return nil
	}
	if err := t.shape(); err != nil {
		return err
	}
	err = t.write(ctx, resource)
	if err == nil && !known && t.Action == Change && len(t.Fields) == 0 {
		t.Action = Adopt
	}
	return err
}

func (t *trial) read(ctx context.Context, resource kube.Resource) (err error) {
	if !resource.Namespaced {
		t.Namespace = ""
	} else if t.Namespace == "" {
		return t.flaw(errors.New("it has no metadata.namespace, which its kind requires"))
	}
	if !t.vacated {
		t.live, err = apply.Writer{Client: t.client.In(resource, t.Namespace)}.Get(ctx, t.Name)
	}
	return err
}

// shape makes the object to write, and notes what it asks for.
func (t *trial) shape() (err error) {
	if t.Action = Change; t.live == nil {
		t.Action = Create
	}
	if t.desired, err = desiredstate.Object(t.manifest, t.inputs); err != nil {
		return t.flaw(err)
	}
	t.desired.SetNamespace(t.Namespace)
	if t.live == nil {
		t.Fields = diff(nil, t.desired)
	}
	return nil
}

// ask notes the changes that the manifest asks of a live object, for when the server cannot say.
func (t *trial) ask() {
	if t.live != nil {
		merged := ownership.Merge(t.live, t.desired)
		t.asked = diff(t.live, merged)
		if old := t.standing[t.manifest.ID]; old != nil {
			// The server has not filled in its defaults, which would look like removals.
			dropped := compare(old, t.manifest).Fields
			t.asked = slices.DeleteFunc(t.asked, func(f Field) bool {
				return f.To == nil && !slices.ContainsFunc(dropped, func(d Field) bool { return within(f.Path, d.Path) || within(d.Path, f.Path) })
			})
		}
		t.Restarts = restarts(merged, t.asked)
	}
}

// unserved finds what would be done to an object whose API version is not served. It may exist in another.
func (t *trial) unserved(ctx context.Context) error {
	if resource, err := t.client.AnyVersion(ctx, t.manifest.GVK()); err == nil {
		_ = t.read(ctx, resource) // The version is what the step reports.
	}
	if t.live != nil && t.manifest.CreateOnly() {
		return nil
	}
	if err := t.shape(); err != nil {
		return err
	}
	t.ask()
	return nil
}

func (t *trial) write(ctx context.Context, resource kube.Resource) error {
	t.Warnings = nil
	writer := apply.Writer{Client: t.actor.client.In(resource, t.Namespace), DryRun: true, Warn: func(message string) { t.Warnings = append(t.Warnings, message) }}
	if t.vacated || t.manifest.CreateOnly() {
		// What an earlier step deletes still counts against a quota.
		if err := writer.Validate(ctx, t.desired); !t.vacated || !apply.IsOverQuota(err) {
			return err
		}
		return nil
	}
	writer.Scaling = ownership.Scaling{Scalable: resource.Scalable, Revive: t.revives}
	write := writer.Write
	if t.reruns {
		write = writer.Replace
	}
	written, err := step.HoldingTTL(t.desired.DeepCopy(), func(desired *unstructured.Unstructured) (apply.Written, error) { return write(ctx, desired, t.live) })
	if err != nil || written.Recreated || len(t.Warnings) > 0 {
		t.ask()
	}
	switch {
	case err != nil:
	case written.Recreated:
		if t.Action, t.Fields = Replace, t.asked; t.live.GetDeletionTimestamp() == nil {
			t.stuck = "" // A Job that failed is run again.
		}
	case t.live != nil:
		t.Fields = diff(t.live, written.Object)
		t.Restarts = restarts(written.Object, t.Fields)
	}
	return err
}

func (t *trial) remove(ctx context.Context) error {
	if _, err := t.manifest.Removal(); err != nil {
		return t.flaw(err)
	}
	resource, err := t.client.AnyVersion(ctx, t.manifest.GVK())
	if meta.IsNoMatchError(err) {
		return nil
	} else if err == nil {
		err = t.read(ctx, resource)
	}
	if err != nil || t.live == nil {
		return err
	}
	t.Action = Delete
	_, err = apply.Writer{Client: t.actor.client.In(resource, t.Namespace), DryRun: true}.Delete(ctx, t.Name, "")
	return err
}
