package standin

import (
	"context"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// operator is a second-level operator as one release ships it.
type operator struct {
	release  string
	versions []configv1.OperandVersion
	// workloads are those that come before the ClusterOperator in its component.
	workloads map[key]corev1.PodSpec
}

// Learn teaches the stand-ins the operators of one more release.
func (s *StandIns) Learn(r *release.Release) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learnConversions(r)
	for i, obj := range r.Objects {
		var manifest configv1.ClusterOperator
		if obj.Kind != kindClusterOperator || obj.Into(&manifest) != nil {
			continue
		}
		op := operator{release: r.Version, versions: manifest.Status.Versions, workloads: map[key]corev1.PodSpec{}}
		for _, w := range r.Objects[:i] {
			if w.Level != obj.Level || w.Component != obj.Component || w.Group != appsv1.GroupName || w.Delete || w.CreateOnly {
				continue
			}
			var workload struct {
				Spec struct{ Template corev1.PodTemplateSpec }
			}
			if s.informers[w.Kind] != nil && w.Into(&workload) == nil {
				op.workloads[key{w.Kind, w.Namespace + "/" + w.Name}] = workload.Spec.Template.Spec
			}
		}
		s.operators[obj.Name] = append(s.operators[obj.Name], op)
	}
	s.queueAll(kindClusterOperator)
}

// deployed returns the form of an operator whose workloads are in the cluster. Where several
// releases have the same workloads, the one that the cluster is heading for wins.
func (s *StandIns) deployed(name string) (operator, bool) {
	s.mu.Lock()
	forms := s.operators[name]
	s.mu.Unlock()
	var matches []operator
	for _, op := range forms {
		all := true
		for k, want := range op.workloads {
			live, ok := s.workload(k)
			all = all && ok && runs(live.template.Spec, want)
		}
		if all {
			matches = append(matches, op)
		}
	}
	if len(matches) == 1 && len(matches[0].workloads) > 0 {
		return matches[0], true
	}
	if cv, ok := cached[*configv1.ClusterVersion](s, kindClusterVersion, "version"); ok {
		for _, op := range slices.Backward(matches) {
			if op.release == cv.Status.Desired.Version {
				return op, true
			}
		}
	}
	return operator{}, false
}

// isUp reports whether each of an operator's workloads has a new pod that runs, without which it
// could report nothing. A workload whose status is left for someone else to write counts as up.
func (s *StandIns) isUp(op operator) bool {
	for k := range op.workloads {
		w, ok := s.workload(k)
		if !ok {
			return false
		}
		behavior := s.behavior(Workload(k.kind, w.GetName()))
		// With more available pods than old ones, a new one is among them.
		if behavior == Crash || behavior.runsWorkload() && (!w.observed || w.available <= w.present-w.updated) {
			return false
		}
	}
	return true
}

// runs reports whether live has the images of want, and its release version if it states one.
func runs(live, want corev1.PodSpec) bool {
	for _, w := range want.Containers {
		i := slices.IndexFunc(live.Containers, func(c corev1.Container) bool { return c.Name == w.Name })
		if i < 0 || live.Containers[i].Image != w.Image || releaseVersion(live.Containers[i]) != releaseVersion(w) {
			return false
		}
	}
	return true
}

func releaseVersion(c corev1.Container) string {
	for _, env := range slices.Backward(c.Env) {
		if env.Name == "RELEASE_VERSION" {
			return env.Value
		}
	}
	return ""
}

// syncOperator writes the status of a ClusterOperator, once the cluster-version operator has created it.
// It leaves alone those that the cluster-version operator reports itself.
func (s *StandIns) syncOperator(ctx context.Context, k key) error {
	co, ok := cached[*configv1.ClusterOperator](s, k.kind, k.name)
	behavior := s.behavior(k.name)
	if !ok || behavior == Manual || operand.Reported(co.Annotations) {
		return nil
	}
	want := co.Status.Versions
	if op, ok := s.deployed(k.name); ok {
		want = op.versions
		if !slices.Equal(want, co.Status.Versions) && (!s.finished(k, op.release+string(co.UID)) || !s.isUp(op)) {
			behavior = stillWorking(behavior)
		}
	}
	status := report(co.Status, want, behavior, metav1.Now())
	if equality.Semantic.DeepEqual(status, co.Status) {
		return nil
	}
	co = co.DeepCopy()
	co.Status = status
	_, err := s.config.ConfigV1().ClusterOperators().UpdateStatus(ctx, co, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}

// stillWorking returns how an operator acts during its delay: a troubled one says nothing new.
func stillWorking(b Behavior) Behavior {
	if b == Degrade || b == Unavailable {
		return Manual
	}
	return Stall
}

// report returns the status of an operator that is heading for the versions in want.
func report(old configv1.ClusterOperatorStatus, want []configv1.OperandVersion, behavior Behavior, now metav1.Time) configv1.ClusterOperatorStatus {
	if behavior == Manual {
		return old
	}
	status := *old.DeepCopy()
	status.Versions = nil
	for _, v := range want {
		if behavior.stalls(v.Name) {
			i := slices.IndexFunc(old.Versions, func(o configv1.OperandVersion) bool { return o.Name == v.Name })
			if i < 0 {
				continue
			}
			v = old.Versions[i]
		}
		status.Versions = append(status.Versions, v)
	}
	if len(status.Versions) == 0 {
		return old // It has not started yet.
	}

	condition := func(t configv1.ClusterStatusConditionType, healthy, trouble bool, message string) configv1.ClusterOperatorStatusCondition {
		c := configv1.ClusterOperatorStatusCondition{Type: t, Status: configv1.ConditionFalse, Reason: "AsExpected", LastTransitionTime: now}
		if healthy != trouble {
			c.Status = configv1.ConditionTrue
		}
		if trouble {
			c.Reason, c.Message = reason, message
		}
		for _, o := range old.Conditions {
			if o.Type == t && o.Status == c.Status {
				c.LastTransitionTime = o.LastTransitionTime
			}
		}
		return c
	}
	status.Conditions = []configv1.ClusterOperatorStatusCondition{
		condition(configv1.OperatorAvailable, true, behavior == Unavailable, "The stand-in was told to be unavailable."),
		condition(configv1.OperatorProgressing, false, !slices.Equal(status.Versions, want), "The stand-in is updating its operands."),
		condition(configv1.OperatorDegraded, false, behavior == Degrade, "The stand-in was told to be degraded."),
		condition(configv1.OperatorUpgradeable, true, false, ""),
	}
	return status
}
