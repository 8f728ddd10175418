package step

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
)

// silenceGrace is how long a new operator has to say anything before it counts as unavailable.
const silenceGrace = 5 * time.Second

// operator creates a ClusterOperator and waits for its status, which belongs to its own operator
// unless it is reported.
func (t *task) operator(ctx context.Context) rollout.Result {
	var manifest struct {
		Status configv1.ClusterOperatorStatus `json:"status"`
	}
	if err := json.Unmarshal(t.Manifest.JSON(), &manifest); err != nil {
		return t.fail(ctx, flaw{fmt.Errorf("its status cannot be read: %w", err)}, nil)
	}
	source := t.view.Kind(t.resource, t.id)
	if source.State().Phase == watch.Pending {
		return unsure
	}
	var outcome enforced
	if live, believed := t.cached(source); believed && live != nil && t.Mode != order.Reconcile {
		outcome.live = live // Its metadata can wait until the update is over.
	} else if outcome = t.enforce(ctx); outcome.stop != nil {
		return *outcome.stop
	}
	if t.Role == order.Enforce && outcome.live != nil && outcome.live.Terminating != "" {
		return terminating(outcome.live)
	}
	if t.Role == order.Enforce && order.Reported(t.Manifest) {
		return outcome.with(t.reportAndJudge(ctx, source, manifest.Status))
	}
	var status configv1.ClusterOperatorStatus
	if outcome.live != nil {
		status = outcome.live.Operator.Status
		if outcome.live.Operator.Blank && len(manifest.Status.RelatedObjects) > 0 && !t.Paused {
			t.relate(ctx, source, manifest.Status.RelatedObjects)
		}
	}
	if t.Role != order.Enforce {
		return done
	}
	result := t.verdict(clusteroperator.Judge(t.id.Name, manifest.Status.Versions, status))
	if result.Problem != nil && t.stalled() {
		result.Problem.Cause = t.troubledWorkload(ctx)
	}
	return outcome.with(result)
}

// relate gives a blank ClusterOperator its related objects, so that must-gather can find an
// operator that never starts. The patch fails if the operator has reported meanwhile.
func (t *task) relate(ctx context.Context, source *livestate.Source, related []configv1.ObjectReference) {
	type operation struct {
		Op    string                          `json:"op"`
		Path  string                          `json:"path"`
		Value *configv1.ClusterOperatorStatus `json:"value"`
	}
	patch, _ := json.Marshal([]operation{{Op: "test", Path: "/status"}, {Op: "add", Path: "/status", Value: &configv1.ClusterOperatorStatus{RelatedObjects: related}}})
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	object, err := t.writer.Client.Patch(ctx, t.id.Name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: names.FieldManager}, "status")
	if err != nil {
		klog.FromContext(ctx).V(4).Info("Related objects were not written", "object", t.Manifest.String(), "reason", err)
		return
	}
	source.Observe(object)
}

func (t *task) verdict(verdict clusteroperator.Verdict) rollout.Result {
	if t.Mode == order.Install && verdict.Reason == clusteroperator.Degraded {
		// Components are degraded for want of each other until all are installed.
		if verdict.Reason, verdict.Cause = clusteroperator.Updating, ""; len(verdict.Behind) == 0 {
			return done
		}
	}
	if verdict.Reason == "" {
		return done
	}
	problem := rollout.Problem{Effect: rollout.Fails, Reason: verdict.Reason, Message: verdict.Cause}
	switch {
	case verdict.Reason == clusteroperator.NotAvailable && verdict.Silent:
		problem.Grace = silenceGrace
	case t.Mode == order.Reconcile:
	case verdict.Reason == clusteroperator.Degraded:
		problem.Effect = rollout.Degrades
	case verdict.Reason == clusteroperator.Updating:
		problem.Effect = rollout.Waits
	}
	if verdict.Reason == clusteroperator.Updating {
		problem.Message = t.describe(verdict.Behind)
	}
	return waiting(problem)
}

// describe names the operands that are behind. "operator" moves last, so it is left out unless it is the only one.
func (t *task) describe(behind []clusteroperator.Operand) string {
	const shown = 4
	var parts []string
	for _, operand := range behind {
		if operand.Name != "operator" || len(behind) == 1 {
			parts = append(parts, operand.Describe(t.release.Images, t.release.Earlier))
		}
	}
	if len(parts) > shown {
		parts = append(parts[:shown], fmt.Sprintf("%d more operands are behind", len(parts)-shown))
	}
	return strings.Join(parts, "; ")
}
