// Package step carries out the steps of a rollout against the cluster: it decides whether an
// object needs a write, makes it, and judges whether the step is done.
package step

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// failureGrace lets a conflict or a dropped connection pass without a word in status.
	failureGrace = 2 * time.Second
	// installGrace is for a namespace, CRD or webhook that another component is about to install.
	installGrace = 30 * time.Second
	// schemaLag is how long an API server may take to use a changed CRD.
	schemaLag = time.Second
	// retryTime is the pause after an error in work that no step waits for.
	retryTime = 10 * time.Second
	// atOnce asks for another turn as soon as this one has ended.
	atOnce = time.Nanosecond
)

// Observer is told what steps do. Its methods must not block.
type Observer interface {
	// Repaired reports drift that was undone, with a clause such as "it was deleted".
	Repaired(m *payload.Manifest, what string)
	// Removed reports that something of someone else's was removed because it stood in the way.
	Removed(reason, message string)
	// Failed reports a failed try.
	Failed(m *payload.Manifest)
}

// Cluster is what outlives one rollout.
type Cluster struct {
	Client    *kube.Client
	Hub       *watch.Hub
	Objects   *livestate.Store
	Inventory *inventory.Inventory
	Observer  Observer
	Self      *Self
}

// Release is what is being applied.
type Release struct {
	*payload.Release
	// Selected passed the inclusion annotations, and Applied also capabilities and overrides.
	Selected, Applied []*payload.Manifest
	// Earlier holds the images of the release before, to name the versions that operands report.
	Earlier   payload.Images
	Overrides []configv1.ComponentOverride
}

// Executor runs the steps of one release. It implements rollout.Executor.
type Executor struct {
	Cluster
	release Release
	inputs  atomic.Pointer[desiredstate.Inputs]
	applied map[payload.ID]*payload.Manifest
	// workloads lists those of each component, with the unmanaged ones.
	workloads map[string][]*payload.Manifest

	// tried holds, for each object with unmet fields, the hub's connection on which those were last sent.
	tried sync.Map

	mu        sync.Mutex
	rivals    map[payload.ID]rivalry
	warned    map[string]bool
	deleted   map[*payload.Manifest]bool
	reporters map[payload.ID]*reporter
}

// New returns the executor for a release.
func New(cluster Cluster, release Release, inputs desiredstate.Inputs) *Executor {
	e := &Executor{
		Cluster: cluster, release: release,
		applied: map[payload.ID]*payload.Manifest{}, workloads: map[string][]*payload.Manifest{},
		rivals: map[payload.ID]rivalry{}, warned: map[string]bool{}, deleted: map[*payload.Manifest]bool{},
		reporters: map[payload.ID]*reporter{},
	}
	e.inputs.Store(&inputs)
	for _, m := range release.Applied {
		e.applied[m.ID] = m
	}
	for _, m := range release.Selected {
		kind := m.ID.GroupKind()
		if kinds.Of(kind).PodTemplate != nil && kind != kinds.CronJob && !removes(m) && (e.applied[m.ID] == m || m.Unmanaged(release.Overrides)) {
			_, component := m.RunLevel()
			e.workloads[component] = append(e.workloads[component], m)
		}
	}
	return e
}

// SetInputs changes what shapes manifests, and reports whether every step should run again.
func (e *Executor) SetInputs(inputs desiredstate.Inputs) bool {
	return *e.inputs.Swap(&inputs) != inputs
}

// Warm starts the watches that steps will wait for, side by side rather than as each is reached.
func (e *Executor) Warm(ctx context.Context) {
	seen := map[schema.GroupVersionKind]bool{}
	var wg sync.WaitGroup
	defer wg.Wait()
	for _, m := range e.release.Applied {
		if seen[m.GVK()] || !e.Inventory.Holds(m.ID) {
			continue
		}
		seen[m.GVK()] = true
		wg.Go(func() {
			// The step reports an error when it meets the same.
			if resource, err := e.Client.Resource(ctx, m.GVK()); err == nil {
				view := e.Objects.View()
				view.Kind(resource, m.ID)
				view.Keep(livestate.User{ID: payload.ID{Group: m.ID.Group, Kind: m.ID.Kind}})
			}
		})
	}
}

// Finish records what the release has dropped, and stops watching it.
func (e *Executor) Finish() {
	e.Objects.Retain(func(user livestate.User) bool { return e.applied[user.ID] != nil })
	e.Inventory.MarkDropped(e.release.Version, e.release.Selected)
}

// task is one turn of one step.
type task struct {
	*Executor
	rollout.Turn
	view *livestate.View
	// id has a namespace only if the kind does.
	id       payload.ID
	resource kube.Resource
	writer   apply.Writer
	// lacking is the schema that made a write leave fields out, if one did.
	lacking string
	// recheck, if set, is when to look again because no watch will tell.
	recheck time.Duration
}

// Run implements rollout.Executor.
func (e *Executor) Run(ctx context.Context, turn rollout.Turn) rollout.Result {
	t := &task{Executor: e, Turn: turn, view: e.Objects.View(), id: turn.Manifest.ID}
	result := t.run(ctx)
	t.view.Keep(livestate.User{ID: turn.Manifest.ID, Role: turn.Role})
	if turn.Role == order.Precreate {
		// The operator's own step creates it if this could not, and reports why.
		return rollout.Result{State: rollout.Done}
	}
	result.Topics = t.view.Topics
	if entry, _ := t.Inventory.Get(t.id); turn.Role == order.Enforce {
		result.Unmet = entry.Unmet
	}
	if t.recheck > 0 && (result.After == 0 || t.recheck < result.After) {
		result.After = t.recheck
	}
	return result
}

// soon arranges another turn, unless there is to be an earlier one.
func (t *task) soon(after time.Duration) {
	if after > 0 && (t.recheck == 0 || after < t.recheck) {
		t.recheck = after
	}
}

// removes reports whether a manifest deletes its object. A ClusterOperator is never deleted.
func removes(m *payload.Manifest) bool {
	removal, _ := m.Removal()
	return removal && m.ID.GroupKind() != kinds.ClusterOperator
}

func (t *task) run(ctx context.Context) rollout.Result {
	if t.Role == order.Report {
		return t.reportAhead(ctx)
	}
	if t.Role == order.Sweep {
		t.sweepTwins(ctx)
		return done
	}
	if removes(t.Manifest) {
		return t.remove(ctx)
	}
	if t.Role == order.Shadowed && (t.Mode == order.Reconcile || removes(t.applied[t.Manifest.ID])) {
		return done
	}
	if err := t.locate(ctx, t.Client.Resource); err != nil {
		return t.fail(ctx, err, nil)
	}
	switch {
	case t.id.GroupKind() == kinds.ClusterOperator:
		return t.operator(ctx)
	case t.Role == order.Shadowed:
		return t.seed(ctx)
	}
	write := t.enforce
	if t.Manifest.CreateOnly() {
		write = t.createOnly
	}
	outcome := write(ctx)
	if outcome.stop != nil {
		return *outcome.stop
	}
	if kinds.Of(t.id.GroupKind()).Replace == kinds.OnRoleRef && !t.Paused && !t.Manifest.CreateOnly() && outcome.live != nil {
		if err := t.removeTwin(ctx); err != nil {
			return t.fail(ctx, err, nil)
		}
	}
	return t.judge(ctx, outcome)
}

// flaw is an error in a manifest, which no retry mends.
type flaw struct{ error }

func (t *task) locate(ctx context.Context, find func(context.Context, schema.GroupVersionKind) (kube.Resource, error)) (err error) {
	if t.resource, err = find(ctx, t.Manifest.GVK()); err != nil {
		return err
	}
	if !t.resource.Namespaced {
		t.id.Namespace = ""
	} else if t.id.Namespace == "" {
		return flaw{errors.New("it has no metadata.namespace, which its kind requires")}
	}
	t.writer = apply.Writer{Client: t.Client.In(t.resource, t.id.Namespace), Warn: func(message string) { t.warn(ctx, message) }, MayDrop: t.mayDrop}
	t.writer.Scaling.Scalable = t.resource.Scalable
	return nil
}

// mayDrop lets unknown fields be left out, unless the server may still be using a CRD's last schema.
func (t *task) mayDrop() bool {
	schema := t.Hub.Schema(t.resource.GroupResource())
	t.lacking = schema.ID
	return time.Since(schema.Changed) > schemaLag
}

// desired returns the object to write.
func (t *task) desired(inputs desiredstate.Inputs) (*unstructured.Unstructured, error) {
	object, err := desiredstate.Object(t.Manifest, inputs)
	if err != nil {
		return nil, flaw{err}
	}
	object.SetNamespace(t.id.Namespace)
	return object, nil
}

func (t *task) warn(ctx context.Context, message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if key := t.Manifest.String() + message; !t.warned[key] {
		t.warned[key] = true
		klog.FromContext(ctx).Info("Warning: a manifest is not written as it stands", "object", t.Manifest.String(), "reason", message)
	}
}

var (
	done = rollout.Result{State: rollout.Done}
	// unsure waits for a watch's first list.
	unsure = rollout.Result{State: rollout.Waiting}
)

// fail turns an error into a result, and subscribes to whatever the step lacks.
func (t *task) fail(ctx context.Context, err error, sent *unstructured.Unstructured) rollout.Result {
	if sent == nil {
		sent = &unstructured.Unstructured{}
		sent.SetGroupVersionKind(t.Manifest.GVK())
	}
	refusal, grace := apply.Classify(err, sent), failureGrace
	lacks := refusal.LacksNamespace || refusal.Reason == apply.ReasonTypeMissing
	switch {
	case errors.As(err, &flaw{}):
		refusal.Reason, grace = apply.ReasonInvalid, 0
	case refusal.LacksNamespace:
		namespace := payload.ID{Kind: "Namespace", Name: t.id.Namespace}
		if resource := (kube.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("namespaces")}); t.applied[namespace] != nil {
			t.view.Kind(resource, namespace)
		} else {
			t.view.Named(resource, namespace)
		}
	case lacks:
		t.Client.Forget(t.Manifest.GVK())
		fallthrough
	case refusal.Reason == apply.ReasonClusterDown:
		t.view.Topics = append(t.view.Topics, payload.ID{Group: t.id.Group})
	}
	// A webhook that cannot be called yet is an internal error.
	if (lacks || refusal.Reason == apply.ReasonClusterError) && t.Mode == order.Install {
		grace = installGrace
	}
	if ctx.Err() == nil {
		t.Observer.Failed(t.Manifest)
		klog.FromContext(ctx).V(4).Info("A step failed", "object", t.Manifest.String(), "reason", refusal.Message)
	}
	return rollout.Result{State: rollout.Failed, Problem: &rollout.Problem{Effect: rollout.Fails, Reason: refusal.Reason, Message: refusal.Message, Grace: grace}}
}
