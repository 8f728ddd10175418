package operatorstatus

import (
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Workload is one of a ClusterOperator's related workloads.
type Workload struct {
	ID payload.ID
	// Health is nil if the workload does not exist.
	Health *workload.Health
	// Pods is zero if they were not looked at, or if it has none. Only its controller's status counts then.
	Pods workload.Survey
	// Planned maps each container of the workload's manifest to its image, if the release has one.
	Planned map[string]string
	// Stopped is set if that manifest asks for no pods, or an autoscaler has left it with none.
	Stopped bool
	// MayStop is set if its number of pods is left to others, whatever the manifest asks for.
	MayStop bool
	// Unwritten is set while the update has yet to write it.
	Unwritten bool
	// Exempt says why the release does not write it at all, and what to do about that.
	Exempt string
}

// workloadState is what a workload's status and its pods show together.
type workloadState struct {
	Workload
	available bool
	// pending says what keeps it from counting as rolled out, and note what is allowed to be short.
	pending, note string
}

// isRolledOut reports whether the workload's pods run its template, and have proved it.
func (s workloadState) isRolledOut() bool { return s.pending == "" && s.Health.Failure == "" }

func (w Workload) key() string { return w.ID.Namespace + "/" + w.ID.Name }

// assess takes the digest of the last template that was rolled out, if the workload is a DaemonSet.
func (in Input) assess(w Workload, rolledOut string) workloadState {
	s, h := workloadState{Workload: w}, w.Health
	if h == nil {
		s.pending = "it does not exist"
		return s
	}
	// A pod that has yet to prove itself keeps a component available, but does not make it so.
	wasAvailable := find(in.Live, configv1.OperatorAvailable).Status == configv1.ConditionTrue
	s.available = w.Stopped || h.Available && (w.Pods.Serving || w.Pods.Ready && wasAvailable || !w.Pods.Seen)
	short := int32(0)
	if w.Pods.Seen {
		short = h.Wanted - w.Pods.Stable
	}
	switch s.note = h.Note; {
	case w.Unwritten:
		s.pending = "the release has not written it yet"
		return s
	case h.Behind != "":
		s.pending = h.Behind
	case short > 0:
		s.pending = fmt.Sprintf("%d of %d pods have stayed up", w.Pods.Stable, h.Wanted)
	case !s.available:
		s.pending = "it has no pods"
	}
	if s.pending != "" {
		s.pending = join(": ", s.pending, w.Pods.Cause())
	}
	// A large cluster always has some node down, which is no reason to hold an update of something else.
	if d := h.DaemonSet; s.pending != "" && d != nil && d.Updated && d.Template == rolledOut && s.available && max(d.Unavailable, short) <= min(d.MaxUnavailable, h.Wanted-1) {
		s.pending, s.note = "", "it is within its maxUnavailable: "+s.pending
	}
	return s
}

// assessAll returns how each workload stands, and the DaemonSets' templates that have been rolled out.
func (in Input) assessAll() (all []workloadState, templates map[string]string) {
	before, templates := operand.Templates(in.Live), map[string]string{}
	// An operator that recorded no templates may have left the cluster at rest.
	inherited := before == nil && operand.Images(in.Live) != nil &&
		(!in.Reached || versionOf(in.Live.Versions, operand.Operator) == versionOf(in.Manifest.Versions, operand.Operator))
	for _, w := range in.Workloads {
		var set *workload.DaemonSetState
		if w.Health != nil {
			set = w.Health.DaemonSet
		}
		if set == nil {
			all = append(all, in.assess(w, ""))
			continue
		}
		rolledOut := before[w.key()]
		if inherited && set.Updated {
			rolledOut = set.Template
		}
		s := in.assess(w, rolledOut)
		// Before the step is reached, nobody has looked at the pods of a template that is new.
		if s.isRolledOut() && in.Reached {
			rolledOut = set.Template
		}
		if all = append(all, s); rolledOut != "" {
			templates[w.key()] = rolledOut
		}
	}
	return all, templates
}
