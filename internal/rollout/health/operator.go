package health

import (
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// silenceGrace is how long a new operator has to say anything before it counts as unavailable.
const silenceGrace = 5 * time.Second

// Operator is what a rollout expects of one ClusterOperator.
type Operator struct {
	Name string
	// Versions are those that its manifest gives.
	Versions []configv1.OperandVersion
	Mode     order.Mode
	// Images and Earlier are those of the release and of the one before. They name the versions of operands.
	Images, Earlier payload.Images
}

// Judge returns what a status keeps the rollout waiting for, or nil.
func (o Operator) Judge(status configv1.ClusterOperatorStatus) *rollout.Problem {
	return o.problem(clusteroperator.Judge(o.Name, o.Versions, status))
}

// JudgeReported is Judge for a ClusterOperator whose status we write. wasDone says that it has had no
// problem at some time in this rollout. cause, if set, explains the problem once that has lasted.
func (o Operator) JudgeReported(outcome operatorstatus.Outcome, wasDone bool) (problem *rollout.Problem, cause string) {
	verdict := clusteroperator.Judge(o.Name, o.Versions, outcome.Status)
	problem = o.problem(verdict)
	if o.Mode == order.Reconcile {
		return problem, ""
	}
	// The conditions are slow to show trouble, and a release may change a workload without changing any
	// version, so the rollout goes by the workloads themselves. Pods that are still starting are its
	// normal course, even if none serves yet.
	failing := outcome.Degraded || wasDone && verdict.Reason == clusteroperator.NotAvailable
	if failing && problem != nil && problem.Reason != clusteroperator.Updating {
		// The conditions have waited out a grace period already.
		problem.Effect = rollout.Fails
		return problem, ""
	}
	if outcome.Pending == "" && !outcome.Degraded {
		return problem, ""
	}
	problem = &rollout.Problem{Effect: rollout.Waits, Reason: clusteroperator.Updating, Message: o.describe(verdict.Behind)}
	if strings.HasPrefix(outcome.Pending, problem.Message) {
		problem.Message = outcome.Pending
		return problem, ""
	}
	return problem, outcome.Pending
}

func (o Operator) problem(verdict clusteroperator.Verdict) *rollout.Problem {
	if o.Mode == order.Install && verdict.Reason == clusteroperator.Degraded {
		// Components are degraded for want of each other until all are installed.
		if verdict.Reason, verdict.Cause = clusteroperator.Updating, ""; len(verdict.Behind) == 0 {
			return nil
		}
	}
	if verdict.Reason == "" {
		return nil
	}
	problem := failure(verdict.Reason, verdict.Cause, 0)
	switch {
	case verdict.Reason == clusteroperator.NotAvailable && verdict.Silent:
		problem.Grace = silenceGrace
	case o.Mode == order.Reconcile:
	case verdict.Reason == clusteroperator.Degraded:
		problem.Effect = rollout.Degrades
	case verdict.Reason == clusteroperator.Updating:
		problem.Effect = rollout.Waits
	}
	if verdict.Reason == clusteroperator.Updating {
		problem.Message = o.describe(verdict.Behind)
	}
	return problem
}

// describe names the operands that are behind. "operator" moves last, so it is left out unless it is the only one.
func (o Operator) describe(behind []clusteroperator.Operand) string {
	const shown = 4
	var parts []string
	for _, one := range behind {
		if one.Name != operand.Operator || len(behind) == 1 {
			parts = append(parts, one.Describe(o.Images, o.Earlier))
		}
	}
	if len(parts) > shown {
		parts = append(parts[:shown], fmt.Sprintf("%d more operands are behind", len(parts)-shown))
	}
	return strings.Join(parts, "; ")
}
