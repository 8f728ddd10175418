package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Survey is what a workload's pods show at one time.
type Survey struct {
	// Seen is set if it has any pod that has not ended.
	Seen bool
	// Stable counts the pods of the wanted revision that are ready and have stayed up. Serving
	// is set if a pod of any revision has, and Ready if one is ready at least for now.
	Stable         int32
	Serving, Ready bool
	// Trouble says what is wrong with a pod of the wanted revision, if anything. Otherwise Waiting
	// names a pod that the rollout waits for.
	Trouble, Waiting string
	// EventPod is the pod whose Events about EventStage may add a cause to Trouble or Waiting.
	EventPod   *Pod
	EventStage Stage
	// Stale is a StatefulSet's pod that only a deletion will replace.
	Stale *Pod
	// After, if set, is when time alone will change the survey.
	After time.Duration
}

// Cause returns the most telling thing that the pods show.
func (s Survey) Cause() string { return cmp.Or(s.Trouble, s.Waiting) }

// Explain adds what an Event says of EventPod, or of the workload if no pod tells anything.
func (s *Survey) Explain(message string) {
	switch {
	case message == "":
	case s.Trouble != "":
		s.Trouble += "; last warning: " + message
	default:
		s.Waiting = strings.TrimPrefix(s.Waiting+": "+message, ": ")
	}
}

// SurveyPods looks over a workload's pods. wanted is the revision of its template; if that is empty,
// every pod counts as having it.
func SurveyPods(h *Health, pods []*Pod, wanted string, now time.Time) Survey {
	var s Survey
	var unready, young, old string
	for _, p := range pods {
		if (p.Ended || p.OfJob) && h.Job == nil {
			continue
		}
		s.Seen = true
		early := p.StableAt.Sub(now)
		if early > 0 && (s.After == 0 || early < s.After) {
			s.After = early
		}
		stable := p.Ready && early <= 0 && !p.Terminating
		s.Serving, s.Ready = s.Serving || stable, s.Ready || p.Ready && !p.Terminating
		trouble := p.Trouble
		if early > 0 && p.Looping {
			trouble = cmp.Or(trouble, p.Crash)
		}
		switch {
		case p.Terminating:
			old = cmp.Or(old, h.withNode(p, "pod "+p.Name+" is still terminating"))
		case !h.isUpToDate(p, wanted):
			if !p.Ready {
				old = cmp.Or(old, h.withNode(p, h.describeOld(p)))
			}
		case trouble != "":
			if s.Trouble == "" {
				s.Trouble, s.EventPod, s.EventStage = h.withNode(p, trouble), p, p.Unexplained
			}
		case stable:
			s.Stable++
		case p.Ready && p.Crash != "":
			young = cmp.Or(young, p.Crash+", and must outlast that run")
		case p.Ready:
			young = cmp.Or(young, fmt.Sprintf("pod %s has a container with no readiness probe, which must stay up for %s", p.Name, UnprobedUptime))
		case unready != "" || p.Ended:
		case p.NodeLost:
			unready = h.withNode(p, "pod "+p.Name+" is not ready, and its node may be lost")
		case h.Job != nil && p.Started:
		default:
			if unready = h.withNode(p, "pod "+p.Name+" is not ready"); s.Trouble == "" {
				if s.EventPod, s.EventStage = p, Starting; p.Started {
					s.EventStage = Readiness | Survival
				}
			}
		}
	}
	s.Waiting, s.Stale = cmp.Or(unready, old, young), h.stalePod(pods)
	return s
}

// isUpToDate reports whether a pod is as its controller would make it. A new version of Kubernetes may give
// a DaemonSet's unchanged template a new revision, and its pods then stay.
func (h *Health) isUpToDate(p *Pod, wanted string) bool {
	return wanted == "" || p.Revision == wanted || h.belowPartition(p) || h.DaemonSet != nil && p.Generation != "" && p.Generation == h.Revision
}

// withNode adds the node to what is said of a pod, where the node is likely to be the cause.
func (h *Health) withNode(p *Pod, description string) string {
	if p.Node == "" || h.DaemonSet == nil && !p.NodeLost && !p.Terminating {
		return description
	}
	return "on node " + p.Node + ", " + description
}

// describeOld is for an unready pod of another revision. It does not blame the wanted one.
func (h *Health) describeOld(p *Pod) string {
	description := "pod " + p.Name + " of an earlier revision is not ready"
	if h.StatefulSet != nil && p.Revision == h.StatefulSet.CurrentRevision {
		description += ", and is not replaced until it is; delete it if it cannot recover"
	}
	return description
}

// ordinal returns a StatefulSet's pod's place, counted from the first.
func (h *Health) ordinal(p *Pod) int32 {
	n, _ := strconv.ParseInt(p.Name[strings.LastIndex(p.Name, "-")+1:], 10, 32)
	return int32(n) - h.StatefulSet.FirstOrdinal
}

// belowPartition reports whether a partition keeps a pod from being updated.
func (h *Health) belowPartition(p *Pod) bool {
	return h.StatefulSet != nil && h.ordinal(p) < h.StatefulSet.Partition
}

// stalePod finds what a broken rollout of a StatefulSet leaves behind. Its controller waits for
// that pod to turn ready before it replaces it, even once the template has been corrected.
func (h *Health) stalePod(pods []*Pod) *Pod {
	set := h.StatefulSet
	if set == nil || !set.Rolling || !h.Observed || h.Revision == "" || set.CurrentRevision == "" {
		return nil
	}
	// Another workload's selector may overlap. Revisions and pods are both named after their StatefulSet.
	own := slices.DeleteFunc(slices.Clone(pods), func(p *Pod) bool { return p.Name[:max(strings.LastIndex(p.Name, "-"), 0)] != set.Name })
	if slices.ContainsFunc(own, func(p *Pod) bool { return p.Terminating }) {
		return nil
	}
	own = slices.DeleteFunc(own, func(p *Pod) bool {
		return p.Ready || p.Ended || p.Revision == "" || p.Revision == h.Revision || p.Revision == set.CurrentRevision || h.belowPartition(p)
	})
	if len(own) == 0 {
		return nil
	}
	return slices.MinFunc(own, func(a, b *Pod) int { return cmp.Compare(h.ordinal(a), h.ordinal(b)) })
}
