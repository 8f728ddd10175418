package operatorstatus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// Grace is how long trouble must last before a condition shows it, so that a node drain, a restart of
// a kubelet or one crash at start does not.
const Grace = 30 * time.Second

// Clocks holds, for each condition that has a cause to be unhealthy, since when it has.
type Clocks map[configv1.ClusterStatusConditionType]time.Time

// finding holds the causes for one condition to be unhealthy.
type finding struct {
	reason string
	causes []string
	// immediate is set if it needs no grace.
	immediate bool
}

func (f *finding) add(reason string, immediate bool, parts ...string) {
	f.reason, f.immediate = cmp.Or(f.reason, reason), f.immediate || immediate
	f.causes = append(f.causes, join(": ", parts...))
}

// conditions completes a status that has its versions.
func (in Input) conditions(status configv1.ClusterOperatorStatus, all []workloadState, objects []objectState) Outcome {
	var unavailable, progressing, degraded finding
	var notes []string
	// A component that is at its versions is not rolling out just because a pod is being replaced.
	moving := in.Reached && slices.ContainsFunc(in.Manifest.Versions, func(v configv1.OperandVersion) bool { return versionOf(status.Versions, v.Name) != v.Version })
	for _, w := range all {
		name := w.ID.String()
		if w.Health == nil {
			unavailable.add(workload.NotAvailable, false, name+" does not exist")
			progressing.add("RollingOut", moving, name+" does not exist", w.Exempt)
			continue
		}
		if !w.available {
			unavailable.add(workload.NotAvailable, w.Health.Failure != "", name+" has too few available pods", cmp.Or(w.Pods.Cause(), w.Health.Failure))
		}
		if !w.isRolledOut() {
			progressing.add("RollingOut", moving || w.Health.Replacing || w.Health.Failure != "", name, cmp.Or(w.pending, w.Health.Failure), w.Exempt)
		} else if w.note != "" {
			notes = append(notes, name+": "+w.note)
		}
		if w.Health.Failure != "" {
			degraded.add(w.Health.Reason, true, name, w.Health.Failure, w.Pods.Cause())
		} else if w.pending != "" && w.Pods.Trouble != "" {
			degraded.add("PodFailing", false, name, w.Pods.Trouble)
		}
	}
	for _, o := range objects {
		name := o.ID.String()
		if o.Verdict.Failed {
			unavailable.add(objectFailed, true, name, o.Verdict.Cause)
			degraded.add(objectFailed, true, name, o.Verdict.Cause)
		} else if o.Verdict.Cause != "" {
			unavailable.add(objectNotReady, false, name, o.Verdict.Cause)
		}
		if o.pending != "" {
			progressing.add(objectNotReady, moving, name, o.pending)
		}
	}
	if len(all) == 0 && !in.HasRules {
		degraded.add("NoWorkloads", true, "status.relatedObjects in the release's manifest names no Deployment, DaemonSet or StatefulSet, and no object has health rules for it")
		unavailable.add(workload.NotAvailable, true, degraded.causes...)
	}
	out := Outcome{Since: Clocks{}}
	if moving && len(progressing.causes) == 0 {
		for _, want := range in.Manifest.Versions {
			if have := versionOf(status.Versions, want.Name); have != want.Version && want.Name != operand.Operator {
				_, by := in.reportedBy(want, objects)
				exempt := cmp.Or(in.exemption(want, all), by.Exempt)
				progressing.add("OtherVersionRunning", true, want.Name+" is at "+cmp.Or(have, "no known version")+", wants "+want.Version, exempt)
				out.Exempt = cmp.Or(out.Exempt, exempt)
			}
		}
	}
	status.Conditions = []configv1.ClusterOperatorStatusCondition{
		in.condition(&out, configv1.OperatorAvailable, configv1.ConditionTrue, unavailable),
		in.condition(&out, configv1.OperatorProgressing, configv1.ConditionFalse, progressing),
		in.condition(&out, configv1.OperatorDegraded, configv1.ConditionFalse, degraded),
	}
	if c := &status.Conditions[1]; c.Status == configv1.ConditionFalse {
		c.Message = summary(notes)
	}
	out.Status, out.Pending, out.Degraded = status, summary(progressing.causes), status.Conditions[2].Status == configv1.ConditionTrue
	return out
}

// exemption says why an operand stays as it is, if that is because its workload is not written.
func (in Input) exemption(want configv1.OperandVersion, all []workloadState) string {
	for _, w := range all {
		if w.Exempt != "" && slices.ContainsFunc(in.containers(want, w.Workload), func(name string) bool {
			return !operand.Matches(want, w.Health.Images[name], in.Images)
		}) {
			return w.Exempt
		}
	}
	return ""
}

// condition turns unhealthy once a finding has lasted, and healthy as soon as there is none. It
// keeps the finding's clock in out.
func (in Input) condition(out *Outcome, name configv1.ClusterStatusConditionType, healthy configv1.ConditionStatus, f finding) configv1.ClusterOperatorStatusCondition {
	c := configv1.ClusterOperatorStatusCondition{Type: name, Status: healthy, Reason: "AsExpected", LastTransitionTime: metav1.NewTime(in.Now)}
	old := find(in.Live, name)
	if len(f.causes) > 0 {
		out.Since[name] = cmp.Or(in.Since[name], in.Now)
		// An operator that has never reported is not available until it is, but neither is it degraded.
		wasHealthy := old.Status == healthy || old.Status == "" && name == configv1.OperatorDegraded
		if left := Grace - in.Now.Sub(out.Since[name]); wasHealthy && !f.immediate && left > 0 {
			out.After = min(cmp.Or(out.After, left), left)
		} else if c.Status, c.Reason, c.Message = configv1.ConditionTrue, f.reason, summary(f.causes); healthy == configv1.ConditionTrue {
			c.Status = configv1.ConditionFalse
		}
	}
	if old.Status == c.Status && !old.LastTransitionTime.IsZero() {
		c.LastTransitionTime = old.LastTransitionTime
	}
	return c
}

func find(status configv1.ClusterOperatorStatus, name configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	for _, c := range status.Conditions {
		if c.Type == name {
			return c
		}
	}
	return configv1.ClusterOperatorStatusCondition{}
}

// Progressing reports whether a status says that something is rolling out.
func Progressing(status configv1.ClusterOperatorStatus) bool {
	return find(status, configv1.OperatorProgressing).Status == configv1.ConditionTrue
}

func summary(causes []string) string { return text.Line(strings.Join(causes, "; "), 1500) }

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
