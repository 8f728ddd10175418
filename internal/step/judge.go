package step

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/shape"
	"github.com/clusterversionoperator/cluster-version-operator/internal/workload"
)

// stallTime is how long a step waits before we look underneath it for a cause.
const stallTime = 3 * time.Second

func waiting(problem rollout.Problem) rollout.Result {
	return rollout.Result{State: rollout.Waiting, Problem: &problem}
}

// judge says whether an object that is as the manifest wants it lets the rollout go on.
func (t *task) judge(live *objects.Summary) rollout.Result {
	if live == nil {
		return done
	}
	if t.id.GroupKind() == workload.Job && live.Health.Behind == "" {
		if entry, known := t.Inventory.Get(t.id); known && entry.UID == live.UID {
			entry.Finished = true
			t.Inventory.Put(entry)
		}
	}
	switch {
	case t.Mode == order.Install:
		return done
	case live.CRD != nil:
		return judgeCRD(live.CRD)
	case live.Health == nil:
		return done
	case live.Health.Reason != "":
		return waiting(rollout.Problem{
			Effect: rollout.Fails, Reason: live.Health.Reason, Message: live.Health.Failure,
			Cause: t.view.PodTrouble(t.id.Namespace, live.Health.Selector),
		})
	case t.Mode != order.Update:
		return done
	case t.id == shape.OperatorID:
		return t.awaitSuccessor(live.Health)
	case t.id.GroupKind() == workload.Job && live.Health.Behind != "":
		problem := rollout.Problem{Message: live.Health.Behind}
		if t.stalled() {
			problem.Cause = t.view.PodTrouble(t.id.Namespace, live.Health.Selector)
		}
		return waiting(problem)
	}
	return done
}

func judgeCRD(crd *objects.CRD) rollout.Result {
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
	if t.Waited < stallTime {
		t.recheck = stallTime - t.Waited
	}
	return t.Waited >= stallTime
}

// troubledWorkload describes the workload of the step's component that is worst off, if any is.
func (t *task) troubledWorkload(ctx context.Context) string {
	_, component := t.Manifest.RunLevel()
	var behind string
	for _, m := range t.workloads[component] {
		resource, err := t.Client.Resource(ctx, m.GVK())
		if err != nil {
			continue
		}
		live, _ := t.view.Kind(resource, m.ID).Get(objects.Key(m.ID))
		if live == nil || live.Health.Behind == "" && live.Health.Failure == "" {
			continue
		}
		if trouble := cmp.Or(t.view.PodTrouble(m.ID.Namespace, live.Health.Selector), live.Health.Failure); trouble != "" {
			return fmt.Sprintf("%s: %s", m.ID, trouble)
		}
		behind = cmp.Or(behind, fmt.Sprintf("%s: %s", m.ID, live.Health.Behind))
	}
	return behind
}
