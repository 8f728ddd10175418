package step

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// operatorWaiter runs the steps of ClusterOperators.
type operatorWaiter struct {
	client   *kube.Client
	release  Manifests
	enforcer *enforcer
	// workloads lists those of each component, with the unmanaged ones.
	workloads map[string][]*payload.Manifest
	// reporters has one for each reported ClusterOperator.
	reporters map[payload.ID]*reporter
}

// await creates a ClusterOperator and waits for its status, which belongs to its own operator
// unless it is reported.
func (w operatorWaiter) await(ctx context.Context, t *turn) (rollout.Result, error) {
	wanted, err := desiredstate.OperatorStatus(t.Manifest)
	if err != nil {
		return rollout.Result{}, write.ManifestError{Err: err}
	}
	source := t.source()
	if source.State().Phase == watch.Pending {
		return awaitingSync, nil
	}
	var out outcome
	if live, current := t.cached(source); current && live != nil && t.Mode != order.Reconcile {
		out.live = live // Its metadata can wait until the update is over.
	} else if out, err = w.enforcer.enforce(ctx, t); err != nil || out.unsynced {
		return awaitingSync, err
	}
	if t.Role == order.Enforce && out.live != nil {
		if verdict := health.Judge(t.Manifest, out.live, t.Mode); verdict.Terminating {
			return waiting(verdict.Problem), nil
		}
	}
	expected := health.Operator{Name: t.object.ID.Name, Versions: wanted.Versions, Mode: t.Mode, Images: w.release.Images, Earlier: w.release.Earlier}
	if t.Role == order.Enforce && order.Reported(t.Manifest) {
		result, err := w.reporters[t.Manifest.ID].reportAndAwait(ctx, t, source, wanted, expected)
		return out.amend(result), err
	}
	var status configv1.ClusterOperatorStatus
	if out.live != nil {
		status = out.live.Operator.Status
		if out.live.Operator.Blank && len(wanted.RelatedObjects) > 0 && !t.Paused {
			setRelatedObjects(ctx, t, source, wanted.RelatedObjects)
		}
	}
	if t.Role != order.Enforce {
		return done, nil
	}
	problem := expected.Judge(status)
	if problem != nil && t.stalled() {
		problem.Cause = w.troubledWorkload(ctx, t)
	}
	return out.amend(waiting(problem)), nil
}

// setRelatedObjects gives a blank ClusterOperator its related objects, so that must-gather can find an
// operator that never starts. The patch fails if the operator has reported meanwhile.
func setRelatedObjects(ctx context.Context, t *turn, source *livestate.Source, related []configv1.ObjectReference) {
	type operation struct {
		Op    string                          `json:"op"`
		Path  string                          `json:"path"`
		Value *configv1.ClusterOperatorStatus `json:"value"`
	}
	patch, _ := json.Marshal([]operation{{Op: "test", Path: "/status"}, {Op: "add", Path: "/status", Value: &configv1.ClusterOperatorStatus{RelatedObjects: related}}})
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	object, err := t.object.Writer.Client.Patch(ctx, t.object.ID.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: names.FieldManager}, "status")
	if err != nil {
		klog.FromContext(ctx).V(4).Info("Related objects were not written", "object", t.Manifest.String(), "reason", err)
		return
	}
	source.Observe(object)
}

// troubledWorkload describes the workload of the step's component that is worst off, if any is.
func (w operatorWaiter) troubledWorkload(ctx context.Context, t *turn) string {
	_, component := t.Manifest.RunLevel()
	var behind, exempt string
	for _, m := range w.workloads[component] {
		if m.Unmanaged(w.release.Overrides) {
			exempt = cmp.Or(exempt, w.release.Exemption(m))
			continue
		}
		resource, err := w.client.Resource(ctx, m.GVK())
		if err != nil {
			continue
		}
		live, _ := t.view.Kind(resource, m.ID).Get(livestate.Key(m.ID))
		if live == nil || live.Health.Behind == "" && live.Health.Failure == "" {
			continue
		}
		if trouble := cmp.Or(t.podCause(m.ID, live), live.Health.Failure); trouble != "" {
			return fmt.Sprintf("%s: %s", m.ID, trouble)
		}
		behind = cmp.Or(behind, fmt.Sprintf("%s: %s", m.ID, live.Health.Behind))
	}
	return cmp.Or(behind, exempt)
}
