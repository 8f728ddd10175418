package step

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/report"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/shape"
	"github.com/clusterversionoperator/cluster-version-operator/internal/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// reporter is the state of one reported ClusterOperator. Its lock makes the two steps that share
// it, order.Report and order.Enforce, a single writer.
type reporter struct {
	sync.Mutex
	// reached is set once the enforcing step has run, and passed once it has been done.
	reached, passed bool
	// planned holds what the release's manifests say of each workload.
	planned map[payload.ID]report.Workload
}

func (e *Executor) reporter(id payload.ID) *reporter {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reporters[id] == nil {
		e.reporters[id] = &reporter{planned: map[payload.ID]report.Workload{}}
	}
	return e.reporters[id]
}

// reportAhead keeps the conditions of a ClusterOperator live until the update reaches it. It never
// holds the update up.
func (t *task) reportAhead(ctx context.Context) rollout.Result {
	r := t.reporter(t.id)
	r.Lock()
	defer r.Unlock()
	if r.reached {
		return done
	}
	err := t.locate(ctx, t.Client.Resource)
	if err == nil {
		source := t.view.Kind(t.resource, t.id)
		// One that the previous release did not report is not ours yet.
		if live, believed := t.cached(source); believed && live != nil && operand.Images(live.Operator.Status) != nil {
			_, _, err = t.report(ctx, r, source, live, configv1.ClusterOperatorStatus{})
		}
	}
	if err != nil {
		t.soon(stallTime)
	}
	return done
}

// reportAndJudge writes the status of a ClusterOperator whose step has been reached, and then
// waits on it as on any other.
func (t *task) reportAndJudge(ctx context.Context, source *objects.Source, manifest configv1.ClusterOperatorStatus) rollout.Result {
	r := t.reporter(t.id)
	r.Lock()
	defer r.Unlock()
	r.reached = true
	live, _ := source.Get(objects.Key(t.id))
	if live == nil {
		return t.verdict(ctx, clusteroperator.Judge(t.id.Name, manifest.Versions, configv1.ClusterOperatorStatus{}))
	}
	outcome, known, err := t.report(ctx, r, source, live, manifest)
	if err != nil {
		return t.fail(ctx, err, nil)
	}
	if !known {
		return unsure
	}
	verdict := clusteroperator.Judge(t.id.Name, manifest.Versions, outcome.Status)
	// Pods that are still starting are the normal course of a rollout, even if none serves yet. And a
	// release may change a workload without changing any version.
	if rolling := t.Mode != order.Reconcile && !r.passed && outcome.Pending != ""; rolling && !outcome.Degraded {
		problem := rollout.Problem{Effect: rollout.Waits, Reason: clusteroperator.Updating, Message: t.describe(verdict.Behind)}
		if problem.Message == "" {
			problem.Message = outcome.Pending
		} else if t.stalled() && outcome.Pending != problem.Message {
			problem.Cause = outcome.Pending
		}
		return waiting(problem)
	}
	result := t.verdict(ctx, verdict)
	if result.Problem != nil && verdict.Reason == clusteroperator.Degraded && result.Problem.Reason == verdict.Reason {
		result.Problem.Cause = "" // The condition's message names the workload already.
	}
	r.passed = r.passed || result.State == rollout.Done
	return result
}

// report decides the status and writes it if it has changed. known is false until the watches
// on the workloads have had an answer.
func (t *task) report(ctx context.Context, r *reporter, source *objects.Source, live *objects.Summary, manifest configv1.ClusterOperatorStatus) (outcome report.Outcome, known bool, err error) {
	in := report.Input{
		Manifest: manifest, Live: live.Operator.Status, Reached: r.reached,
		Images: t.release.Images, Earlier: t.release.Earlier, Now: time.Now(),
	}
	related := manifest.RelatedObjects
	if !r.reached {
		related = in.Live.RelatedObjects
	}
	known, podsKnown := true, true
	for _, id := range operand.Workloads(related) {
		w, seen, err := t.workload(r, id)
		if err != nil {
			return outcome, false, err
		}
		if known = known && seen; w.Health != nil && w.Health.Behind != "" && (w.Health.Failure != "" || t.longRollout(in.Live, in.Now)) {
			w.PodTrouble, seen = t.view.Pods(id.Namespace, w.Health.Selector)
			podsKnown = podsKnown && seen
		}
		in.Workloads = append(in.Workloads, w)
	}
	outcome = report.Decide(in)
	t.soon(outcome.After)
	if !known || !podsKnown || !outcome.Changed {
		return outcome, known, nil
	}
	return outcome, true, t.writeStatus(ctx, source, live.UID, outcome.Status)
}

// longRollout reports whether a rollout has lasted long enough to be worth a watch on its pods,
// or arranges a turn for then.
func (t *task) longRollout(status configv1.ClusterOperatorStatus, now time.Time) bool {
	left := stallTime
	for _, c := range status.Conditions {
		if c.Type == configv1.OperatorProgressing && c.Status == configv1.ConditionTrue {
			left -= now.Sub(c.LastTransitionTime.Time)
		}
	}
	t.soon(left)
	return left <= 0
}

// soon arranges another turn, unless there is to be an earlier one.
func (t *task) soon(after time.Duration) {
	if after > 0 && (t.recheck == 0 || after < t.recheck) {
		t.recheck = after
	}
}

// workload reads one related workload. Those that we write come from the same watch that saw
// the write, so an old revision that had rolled out is never taken for the new one.
func (t *task) workload(r *reporter, id payload.ID) (w report.Workload, known bool, err error) {
	if w, err = t.plan(r, id); err != nil {
		return w, false, err
	}
	resource := kube.Resource{GroupVersionResource: appsv1.SchemeGroupVersion.WithResource(operand.Resource(id)), Namespaced: true}
	m := t.applied[id]
	written := m != nil && !m.CreateOnly() && !removes(m)
	var source *objects.Source
	if written {
		source = t.view.Kind(resource, id)
	} else {
		source = t.view.Whole(resource, id)
	}
	// The inventory is read first: it learns of a write after the watch does.
	entry, _ := t.Inventory.Get(id)
	state := source.State()
	if state.Phase == watch.Failed && !state.Known {
		return w, false, state.Err
	}
	if live, _ := source.Get(objects.Key(id)); live != nil {
		w.Health = live.Health
	}
	// A workload of another component may be written later than the ClusterOperator is reached.
	if written && w.Health != nil && r.reached && !r.passed && t.Mode != order.Reconcile && !t.Paused && entry.Manifest != shape.Digest(m, *t.inputs.Load()) {
		health := *w.Health
		health.Behind, w.Health = "the release has not written it yet", &health
		t.soon(time.Second)
	}
	return w, state.Known, nil
}

// plan returns what the release's manifest, if it has one, says of a workload.
func (t *task) plan(r *reporter, id payload.ID) (report.Workload, error) {
	if w, ok := r.planned[id]; ok {
		return w, nil
	}
	w := report.Workload{ID: id}
	for _, m := range slices.Backward(t.release.Selected) {
		if m.ID == id && !removes(m) {
			object, err := m.Object()
			if err != nil {
				return w, flaw{err}
			}
			w.Planned, w.Stopped = workload.Judge(object).Images, workload.Stopped(object)
			break
		}
	}
	r.planned[id] = w
	return w, nil
}

// writeStatus applies the status, which leaves others' conditions, such as Upgradeable, in place.
func (t *task) writeStatus(ctx context.Context, source *objects.Source, uid types.UID, status configv1.ClusterOperatorStatus) error {
	body, err := json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta              `json:"metadata"`
		Status   configv1.ClusterOperatorStatus `json:"status"`
	}{metav1.TypeMeta{APIVersion: t.Manifest.GVK().GroupVersion().String(), Kind: t.id.Kind}, metav1.ObjectMeta{Name: t.id.Name, UID: uid}, status})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	object, err := t.writer.Client.Patch(ctx, t.id.Name, types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: kube.FieldManager, Force: new(true)}, "status")
	if err == nil {
		source.Observe(object)
	}
	return err
}
