// Package health says whether a live object lets a rollout go on. It is pure. It works on what
// livestate has kept of the object, so a new kind with a status needs a summary there and a case here.
package health

import (
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// RetryGrace lets a conflict or a dropped connection pass without a word in status.
	RetryGrace = 2 * time.Second
	// InstallGrace is for a namespace, CRD or webhook that another component is about to install.
	InstallGrace = 30 * time.Second
	// deletionGrace is how long a deletion may take before it counts as stuck.
	deletionGrace = 10 * time.Second
	// establishGrace is how long the server may take to establish a CRD.
	establishGrace = time.Minute
)

// Verdict is how an object is doing.
type Verdict struct {
	// Problem is nil for an object that is healthy.
	Problem *rollout.Problem
	// Terminating is set if the problem is that the object is being deleted.
	Terminating bool
	// AboutPods is set if the object's pods may show the problem's cause.
	AboutPods bool
}

// Failed reports whether the problem is more than a wait.
func (v Verdict) Failed() bool { return v.Problem != nil && v.Problem.Effect == rollout.Fails }

// Judge returns the verdict on a manifest's object, which exists. The status of a ClusterOperator is
// left to Operator.
func Judge(m *payload.Manifest, live *livestate.Summary, mode order.Mode) Verdict {
	switch {
	// Deletion is how a Job that has succeeded expires.
	case live.Terminating != "" && !live.Job().Expiring():
		problem := failure(apply.ReasonTerminating, live.Terminating, deletionGrace)
		if live.Health != nil {
			problem.Reason = workload.NotAvailable
		}
		return Verdict{Problem: problem, Terminating: true}
	case live.CRD != nil:
		return Verdict{Problem: judgeCRD(live.CRD)}
	case live.Health == nil:
	case live.Health.Job != nil:
		problem := judgeJob(live.Health, mode)
		return Verdict{Problem: problem, AboutPods: problem != nil}
	case m.CreateOnly():
	case live.Health.Reason != "":
		problem := failure(live.Health.Reason, live.Health.Failure, 0)
		if mode == order.Install {
			problem.Grace = InstallGrace
		}
		return Verdict{Problem: problem, AboutPods: true}
	case m.ID.GroupKind() == kinds.Job: // Its status cannot be read.
		return Verdict{Problem: &rollout.Problem{Message: live.Health.Behind}}
	}
	return Verdict{}
}

func judgeJob(job *workload.Health, mode order.Mode) *rollout.Problem {
	switch {
	case job.Job.Succeeded:
		return nil
	case job.Job.Failed:
		problem := failure(job.Reason, job.Failure, 0)
		problem.JobFailed = true
		return problem
	case mode == order.Reconcile:
		return nil
	}
	return &rollout.Problem{Message: job.Behind}
}

func judgeCRD(crd *livestate.CRD) *rollout.Problem {
	switch {
	case crd.Established:
		return nil
	case crd.Trouble != "":
		return failure(apply.ReasonInvalid, crd.Trouble, RetryGrace)
	}
	return failure(apply.ReasonFailed, "it is not established", establishGrace)
}

func failure(reason, message string, grace time.Duration) *rollout.Problem {
	return &rollout.Problem{Effect: rollout.Fails, Reason: reason, Message: message, Grace: grace}
}
