package step

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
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
	planned map[payload.ID]operatorstatus.Workload
	// since is empty while all is well.
	since operatorstatus.Clocks
	// deleted holds the last pod that was deleted of each StatefulSet.
	deleted map[payload.ID]types.UID
}

func (e *Executor) reporter(id payload.ID) *reporter {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reporters[id] == nil {
		e.reporters[id] = &reporter{planned: map[payload.ID]operatorstatus.Workload{}, deleted: map[payload.ID]types.UID{}}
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
func (t *task) reportAndJudge(ctx context.Context, source *livestate.Source, manifest configv1.ClusterOperatorStatus) rollout.Result {
	r := t.reporter(t.id)
	r.Lock()
	defer r.Unlock()
	r.reached = true
	live, _ := source.Get(livestate.Key(t.id))
	if live == nil {
		return t.verdict(clusteroperator.Judge(t.id.Name, manifest.Versions, configv1.ClusterOperatorStatus{}))
	}
	outcome, known, err := t.report(ctx, r, source, live, manifest)
	if err != nil {
		return t.fail(ctx, err, nil)
	}
	if !known {
		return unsure
	}
	verdict := clusteroperator.Judge(t.id.Name, manifest.Versions, outcome.Status)
	if t.Mode == order.Reconcile {
		return t.verdict(verdict)
	}
	// The conditions are slow to show trouble, and a release may change a workload without changing any
	// version, so the rollout goes by the workloads themselves. Pods that are still starting are its
	// normal course, even if none serves yet.
	result := t.verdict(verdict)
	failing := outcome.Degraded || r.passed && verdict.Reason == clusteroperator.NotAvailable
	if failing && result.State != rollout.Done && result.Problem.Reason != clusteroperator.Updating {
		// Its Degraded has had a grace already, and names a fault that an update will not outwait.
		result.Problem.Effect = rollout.Fails
		return result
	}
	if outcome.Pending == "" && !outcome.Degraded {
		r.passed = r.passed || result.State == rollout.Done
		return result
	}
	problem := rollout.Problem{Effect: rollout.Waits, Reason: clusteroperator.Updating, Message: t.describe(verdict.Behind)}
	if problem.Message == "" || strings.HasPrefix(outcome.Pending, problem.Message) {
		problem.Message = outcome.Pending
	} else if t.stalled() {
		problem.Cause = outcome.Pending
	}
	return waiting(problem)
}

// report decides the status and writes it if it has changed. known is false until the watches
// on the workloads have had an answer.
func (t *task) report(ctx context.Context, r *reporter, source *livestate.Source, live *livestate.Summary, manifest configv1.ClusterOperatorStatus) (outcome operatorstatus.Outcome, known bool, err error) {
	in := operatorstatus.Input{
		Manifest: manifest, Live: live.Operator.Status, Reached: r.reached,
		Images: t.release.Images, Earlier: t.release.Earlier, Now: time.Now(), Since: r.since,
	}
	related := manifest.RelatedObjects
	if !r.reached {
		related = in.Live.RelatedObjects
	}
	// A quick restart shows only in the pod, so pods are watched until the whole release is complete.
	unsettled := r.reached && t.Mode != order.Reconcile || len(r.since) > 0 || operatorstatus.Progressing(in.Live)
	known = true
	for _, id := range operand.Workloads(related) {
		w, seen, err := t.workload(ctx, r, id, unsettled)
		if err != nil {
			return outcome, false, err
		}
		in.Workloads, known = append(in.Workloads, w), known && seen
	}
	if !known {
		return outcome, false, nil
	}
	outcome = operatorstatus.Decide(in)
	t.soon(outcome.After)
	if r.since = outcome.Since; len(r.since) > 0 {
		t.soon(r.untilStalled())
	} else if len(in.Since) > 0 {
		t.soon(atOnce) // The next turn ends the watches on pods.
	}
	if !outcome.Changed {
		return outcome, true, nil
	}
	return outcome, true, t.writeStatus(ctx, source, live.UID, outcome.Status)
}

// writeStatus applies the status, which leaves others' conditions, such as Upgradeable, in place.
func (t *task) writeStatus(ctx context.Context, source *livestate.Source, uid types.UID, status configv1.ClusterOperatorStatus) error {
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
	object, err := t.writer.Client.Patch(ctx, t.id.Name, types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: names.FieldManager, Force: new(true)}, "status")
	if err == nil {
		source.Observe(object)
	}
	return err
}
