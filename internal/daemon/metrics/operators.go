package metrics

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func (w writer) operators(s Snapshot) {
	info := w.gauge("cluster_operator_operand_info", "An operand that a cluster operator reports, with its version and image where known.", "name", "operand", "version", "image")
	for _, co := range s.Operators {
		var own string
		running := operand.Images(co.Status)
		for _, v := range co.Status.Versions {
			if v.Name == operand.Operator {
				own = v.Version
			}
			version, image := resolve(v, running[v.Name], s.Release.Images)
			info(1, co.Name, v.Name, version, image)
		}
		w.health(co.Name, own, co.Status.Conditions)
	}
}

// resolve completes what an operator reports, a version or a pull spec, from the image that is known
// to run or else from the release's.
func resolve(v configv1.OperandVersion, running string, images payload.Images) (version, image string) {
	if operand.IsPullSpec(v.Version) {
		return operand.Version(v.Name, v.Version, images), v.Version
	}
	var matches []string
	for _, candidate := range images {
		if _, listed := candidate.Versions[v.Name]; (listed || candidate.Name == v.Name) && candidate.Version(v.Name) == v.Version {
			matches = append(matches, candidate.PullSpec)
		}
	}
	if len(slices.Compact(matches)) == 1 {
		image = matches[0]
	}
	return v.Version, cmp.Or(running, image)
}

// health writes the conditions of a ClusterOperator, or of the ClusterVersion.
func (w writer) health(name, version string, cs []cvstatus.Condition) {
	available := cvstatus.FindIn(cs, configv1.OperatorAvailable)
	if available.Status == "" {
		available.Reason = "NoAvailableCondition"
	}
	w.gauge("cluster_operator_up", "1 if a cluster operator is Available, with the reason that it gives.",
		"name", "version", "reason")(oneIf(available.Status == configv1.ConditionTrue), name, version, available.Reason)
	send := w.gauge("cluster_operator_conditions", "1 for a condition that is True, 0 for one that is False.", "name", "condition", "reason")
	for _, c := range cs {
		if c.Status == configv1.ConditionTrue || c.Status == configv1.ConditionFalse {
			send(oneIf(c.Status == configv1.ConditionTrue), name, string(c.Type), c.Reason)
		}
	}
}

// countTransitions counts each condition that came, went or changed its status, and forgets
// operators that are gone.
func countTransitions(counts map[conditionOf]int, before, after []*configv1.ClusterOperator) {
	was := map[string][]cvstatus.Condition{}
	for _, co := range before {
		was[co.Name] = co.Status.Conditions
	}
	for _, co := range after {
		old, known := was[co.Name]
		delete(was, co.Name)
		changed := map[configv1.ClusterStatusConditionType]bool{}
		for _, c := range slices.Concat(old, co.Status.Conditions) {
			if known && !changed[c.Type] && cvstatus.FindIn(old, c.Type).Status != cvstatus.FindIn(co.Status.Conditions, c.Type).Status {
				changed[c.Type] = true
				counts[conditionOf{co.Name, c.Type}]++
			}
		}
	}
	for key := range counts {
		if _, gone := was[key.operator]; gone {
			delete(counts, key)
		}
	}
}
