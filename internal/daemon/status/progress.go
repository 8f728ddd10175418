package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
)

const workingTowards = "Working towards "

// ahead returns the operators with a given trouble that an update has not reached.
func ahead(in Input, reason string) (verdicts []clusteroperator.Verdict) {
	for _, v := range in.Operators {
		reached := func(p rollout.Problem) bool { return subject(p) == v.Name }
		if in.Report.Mode == order.Update && v.Reason == reason && !v.Silent && !slices.ContainsFunc(in.Report.Problems, reached) {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// rollout sets Failing and Progressing, and returns when time alone will change them.
func (s *builder) rollout(old configv1.ClusterVersionStatus, in Input, now time.Time) time.Time {
	problems := sortOut(in.Report.Problems, now)
	failedGates, atGates := describeGates(in.Release.Gates)
	failed := describeFailures(failedGates, problems.failed, ahead(in, clusteroperator.NotAvailable))
	failing := cvstatus.Condition{Type: cvstatus.Failing, Status: configv1.ConditionFalse}
	if failed != nil {
		failing.Status, failing.Reason, failing.Message = configv1.ConditionTrue, failed.reason, failed.message
	}
	version := in.Release.Version
	progressing := cvstatus.Condition{Type: configv1.OperatorProgressing, Status: configv1.ConditionTrue, Reason: failing.Reason}
	if in.Invalid != nil && failed == nil {
		progressing.Reason = in.Invalid.Reason
	}

	if in.Report.Mode == order.Reconcile {
		progressing.Status, progressing.Message = configv1.ConditionFalse, "Cluster version is "+version
		if failed != nil {
			progressing.Message = fmt.Sprintf("Error while reconciling %s: %s", version, failed.summary)
		} else if in.Invalid != nil {
			progressing.Message = fmt.Sprintf("Stopped at %s: the cluster version is invalid", version)
		}
		if in.Report.Adding {
			progressing.Reason = cmp.Or(progressing.Reason, cvstatus.NewSelection)
			progressing.Message += joined("; applying what is newly selected or set", ", ", problems.describeWaits().clause)
		}
		if in.Paused {
			progressing.Message += "; updates and repairs are paused"
		}
	} else if count := fmt.Sprintf("%d of %d done (%d%% complete)", in.Count.Done, in.Count.Total, in.Count.Percent); failed != nil {
		trouble := joined(failed.summary, "; ", problems.describeWaitsBesideFailure())
		progressing.Message = joined(joined(fmt.Sprintf("Unable to apply %s: %s", version, trouble), "; ", describeHold(in)), "; ", count)
	} else if in.Invalid != nil {
		progressing.Message = joined(joined(fmt.Sprintf("Reconciling %s: the cluster version is invalid", version), "; ", describeHold(in)), "; ", count)
	} else {
		if in.Count.Done == 0 {
			count = ""
		}
		waits := problems.describeWaits()
		clause := joined(joined(joined(count, ", ", waits.clause), ", ", atGates), ", ", describeHold(in))
		for _, finding := range clusteroperator.Aggregate(ahead(in, clusteroperator.Degraded)) {
			clause = joined(clause, "; ", "degraded and yet to be updated: "+list(finding.Names))
		}
		progressing.Reason, progressing.Message = waits.reason, joined(workingTowards+version, ": ", clause)
		if in.Report.Held != nil {
			progressing.Reason = in.Report.Held.Reason
		} else if atGates != "" && in.Paused {
			progressing.Reason = string(cvstatus.Paused) // No gate passes in a pause, not even at the end.
		} else if atGates != "" {
			progressing.Reason = cmp.Or(waits.reason, cvstatus.WaitingForGate)
		}
		if waits.slow {
			failing.Status, failing.Reason, failing.Message = configv1.ConditionUnknown, "SlowClusterOperator", waits.clause
		}
	}

	// After a restart, a failure stands until the rollout has been far enough to meet it again.
	if failed == nil && !in.Report.Settled && cvstatus.IsNewest(old.History, version, in.Release.Image) && cvstatus.Find(old, cvstatus.Failing).Status == configv1.ConditionTrue && in.Report.Mode != order.Reconcile {
		return problems.next
	}
	s.set(failing)
	s.set(progressing)
	return problems.next
}

func describeHold(in Input) string {
	switch {
	case in.Report.Held != nil && in.Report.Held.Level != "":
		return in.Report.Held.Description + " before run level " + in.Report.Held.Level
	case in.Report.Held != nil:
		return in.Report.Held.Description
	case in.Paused && in.Report.Mode == order.Update:
		return "pausing after this run level"
	}
	return ""
}

func joined(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
