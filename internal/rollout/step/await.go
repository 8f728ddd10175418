package step

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// stallTime is how long a step waits before we look underneath it for a cause.
	stallTime = 3 * time.Second
	// deletionGrace is how long a deletion may take before it counts as stuck.
	deletionGrace = 10 * time.Second
)

func waiting(problem rollout.Problem) rollout.Result {
	return rollout.Result{State: rollout.Waiting, Problem: &problem}
}

// terminating holds a step whose object is on its way out. It is created again once it is gone.
func terminating(live *livestate.Summary) rollout.Result {
	problem := rollout.Problem{Effect: rollout.Fails, Reason: apply.ReasonTerminating, Message: live.Terminating, Grace: deletionGrace}
	if live.Health != nil {
		problem.Reason = workload.NotAvailable
	}
	return waiting(problem)
}

// judge says whether an object lets the rollout go on.
func (t *task) judge(ctx context.Context, outcome enforced) rollout.Result {
	live := outcome.live
	if live == nil {
		return outcome.with(done) // Unless it has expired, the outcome says that it is lacking.
	}
	if Terminating(live) {
		return outcome.with(terminating(live))
	}
	result := done
	switch {
	case live.Health != nil && live.Health.Job != nil:
		result = t.judgeJob(ctx, outcome)
	case live.CRD != nil:
		result = judgeCRD(live.CRD)
	case live.Health != nil && !t.Manifest.CreateOnly():
		result = t.judgeWorkload(live)
	}
	// In an install, what comes later may be just what this object needs.
	if t.Mode == order.Install && result.State == rollout.Waiting {
		result.State = rollout.Unproven
	}
	return outcome.with(result)
}

func (t *task) judgeWorkload(live *livestate.Summary) rollout.Result {
	switch {
	case live.Health.Reason != "":
		problem := rollout.Problem{Effect: rollout.Fails, Reason: live.Health.Reason, Message: live.Health.Failure, Cause: t.podCause(t.id, live)}
		if t.Mode == order.Install {
			problem.Grace = installGrace
		}
		return waiting(problem)
	case t.id.GroupKind() == kinds.Job: // Its status cannot be read.
		return waiting(rollout.Problem{Message: live.Health.Behind})
	case t.Mode == order.Update && t.id == desiredstate.OperatorID:
		return t.awaitSuccessor(live)
	}
	return done
}

func judgeCRD(crd *livestate.CRD) rollout.Result {
	switch {
	case crd.Established:
		return done
	case crd.Trouble != "":
		return waiting(rollout.Problem{Effect: rollout.Fails, Reason: apply.ReasonInvalid, Message: crd.Trouble, Grace: failureGrace})
	}
	return waiting(rollout.Problem{Effect: rollout.Fails, Reason: apply.ReasonFailed, Message: "it is not established", Grace: time.Minute})
}

// stalled reports whether the step has waited long enough to explain itself, or arranges a turn for then.
func (t *task) stalled() bool {
	t.soon(stallTime - t.Waited)
	return t.Waited >= stallTime
}

// podCause says what a workload's pods and their Events show of why it is behind.
func (t *task) podCause(id payload.ID, live *livestate.Summary) string {
	survey, _ := t.view.Survey(id, live, true)
	t.soon(survey.After)
	return survey.Cause()
}

// troubledWorkload describes the workload of the step's component that is worst off, if any is.
func (t *task) troubledWorkload(ctx context.Context) string {
	_, component := t.Manifest.RunLevel()
	var behind, exempt string
	for _, m := range t.workloads[component] {
		if m.Unmanaged(t.release.Overrides) {
			exempt = cmp.Or(exempt, t.release.Exemption(m))
			continue
		}
		resource, err := t.Client.Resource(ctx, m.GVK())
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
