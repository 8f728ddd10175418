package step

import (
	"context"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// ruled is a manifest with its health rules.
type ruled struct {
	*payload.Manifest
	rules string
}

// sighting is when a rollout first saw that an object had been written with a digest.
type sighting struct {
	digest string
	at     time.Time
}

// ruledObjects returns, by ClusterOperator, the objects with health rules that the release applies or that
// spec.overrides leaves unmanaged. One whose objects are all for other clusters has an empty entry.
func (r Manifests) ruledObjects(applied map[payload.ID]*payload.Manifest) map[string][]ruled {
	objects := map[string][]ruled{}
	for _, m := range r.Manifests {
		if _, operator := healthrule.Of(m); operator != "" {
			objects[operator] = []ruled{}
		}
	}
	for _, m := range r.Selected {
		if rules, operator := healthrule.Of(m); operator != "" && (applied[m.ID] == m || m.Unmanaged(r.Overrides)) {
			objects[operator] = append(objects[operator], ruled{m, rules})
		}
	}
	return objects
}

// readObjects adds the objects with health rules to an input. Until the ClusterOperator is reached, only those
// count that it has listed so far. ok is false until the watches have synced.
func (r *reporter) readObjects(ctx context.Context, t *turn, in *operatorstatus.Input) (ok bool, err error) {
	ok, in.HasRules = true, r.objects != nil
	for _, m := range r.objects {
		if !r.reached && !slices.ContainsFunc(in.Live.RelatedObjects, func(ref configv1.ObjectReference) bool { return ref.Group == m.ID.Group && ref.Name == m.ID.Name }) {
			continue
		}
		o, synced, err := r.related.readObject(ctx, t, &r.reportState, m)
		if err != nil {
			return false, err
		}
		if ok = ok && synced; r.reached || slices.Contains(in.Live.RelatedObjects, o.Reference) {
			in.Objects = append(in.Objects, o)
		}
	}
	return ok, nil
}

// readObject returns one object with health rules. One that we write comes from the same watch that saw the
// write, and carries its rules. Any other is watched by name, and judged by those of its manifest.
func (wr *workloadReader) readObject(ctx context.Context, t *turn, r *reportState, m ruled) (o operatorstatus.Object, ok bool, err error) {
	o = operatorstatus.Object{ID: m.ID, Exempt: wr.release.Exemption(m.Manifest), Verdict: healthrule.Verdict{Cause: "it does not exist"}}
	// The update may have yet to bring the version that the manifest uses.
	resource, err := wr.client.AnyVersion(ctx, m.GVK())
	if meta.IsNoMatchError(err) {
		t.view.Topics = append(t.view.Topics, payload.ID{Group: m.ID.Group})
		t.recheckIn(retryTime)
		return o, true, nil
	} else if err != nil {
		return o, false, err
	}
	if !resource.Namespaced {
		o.ID.Namespace = ""
	}
	o.Reference = configv1.ObjectReference{Group: o.ID.Group, Resource: resource.Resource, Namespace: o.ID.Namespace, Name: o.ID.Name}
	written := o.Exempt == "" && write.Enforces(m.Manifest)
	var source *livestate.Source
	if written {
		source = t.view.Kind(resource, o.ID)
	} else {
		source = t.view.Judged(resource, o.ID, m.rules)
	}
	// The inventory is read first: it learns of a write after the watch does.
	entry, _ := wr.inventory.Get(o.ID)
	ok, err = hasSynced(source.State())
	live, _ := source.Get(livestate.Key(o.ID))
	switch {
	case !ok || live == nil:
		return o, ok, err
	case live.Terminating != "":
		o.Verdict.Cause = live.Terminating
	case live.Ruled != nil:
		o.Verdict = *live.Ruled
	case r.reached:
		o.Verdict.Cause = "it lacks the health rules that the release gives it"
	default:
		o.Verdict.Cause = "" // The release before gave it none.
	}
	if !written {
		return o, true, nil
	}
	if o.Written = entry.Manifest; r.reached && !r.wasDone && t.Mode != order.Reconcile {
		if r.sighted[o.ID].digest != o.Written {
			r.sighted[o.ID] = sighting{o.Written, time.Now()}
		}
		o.WrittenAt = r.sighted[o.ID].at
		if o.Unwritten = !t.Paused && o.Written != desiredstate.Digest(m.Manifest, t.inputs); o.Unwritten {
			t.recheckIn(time.Second)
		}
	}
	return o, true, nil
}
