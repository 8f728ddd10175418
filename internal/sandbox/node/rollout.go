package node

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// podState is what a rollout needs to know of a pod. current means that it has the latest template.
type podState struct{ current, ready, stopping bool }

type tally struct{ active, current, ready, outdated int }

func count(pods []podState) (t tally) {
	for _, p := range pods {
		if !p.current {
			t.outdated++
		}
		if p.stopping {
			continue
		}
		t.active++
		if p.current {
			t.current++
		}
		if p.ready {
			t.ready++
		}
	}
	return t
}

// limits returns how far a rollout may go above and below the wanted number of pods.
func limits(spec appsv1.DeploymentSpec) (surge, unavailable int) {
	if rolling := spec.Strategy.RollingUpdate; rolling != nil {
		// The API server has validated both.
		surge, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, int(*spec.Replicas), true)
		unavailable, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, int(*spec.Replicas), false)
	}
	return surge, unavailable
}

// next returns how many pods to start, and the indexes of those to stop.
func next(spec appsv1.DeploymentSpec, pods []podState) (start int, stop []int) {
	want, have := int(*spec.Replicas), count(pods)
	recreate := spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType
	surge, unavailable := limits(spec)
	// Old pods may go while this many would be left over, if the new ones never turned ready.
	spare := have.active - (want - unavailable)
	for _, p := range pods {
		if p.current && !p.ready && !p.stopping {
			spare--
		}
	}
	excess, ready := have.current-want, have.ready
	for i, p := range slices.Backward(pods) {
		switch {
		case p.stopping:
			continue
		case p.current && excess > 0:
			excess--
		case p.current:
			continue
		case recreate, want == 0, !p.ready && spare > 0, p.ready && ready > want-unavailable:
			spare--
		default:
			continue
		}
		if stop = append(stop, i); p.ready {
			ready--
		}
	}
	if recreate && have.outdated > 0 {
		return 0, stop
	}
	return max(0, min(want-have.current, want+surge-have.active)), stop
}

// statusOf returns a Deployment's status. refused is the API server's answer to a new pod.
func statusOf(d *appsv1.Deployment, pods []podState, refused error, now metav1.Time) appsv1.DeploymentStatus {
	want, have := int(*d.Spec.Replicas), count(pods)
	_, unavailable := limits(d.Spec)
	status := appsv1.DeploymentStatus{
		ObservedGeneration: d.Generation,
		Replicas:           int32(have.active), UpdatedReplicas: int32(have.current),
		ReadyReplicas: int32(have.ready), AvailableReplicas: int32(have.ready), UnavailableReplicas: int32(have.active - have.ready),
	}
	add := func(t appsv1.DeploymentConditionType, s corev1.ConditionStatus, reason, message string) {
		c := appsv1.DeploymentCondition{Type: t, Status: s, Reason: reason, Message: message, LastUpdateTime: now, LastTransitionTime: now}
		for _, old := range d.Status.Conditions {
			if old.Type == t && old.Status == s && old.Reason == reason {
				c = old
			}
		}
		status.Conditions = append(status.Conditions, c)
	}
	if have.ready >= want-unavailable {
		add(appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "")
	} else {
		add(appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "")
	}
	if have.active == want && have.current == want && have.ready == want {
		add(appsv1.DeploymentProgressing, corev1.ConditionTrue, "NewReplicaSetAvailable", "")
	} else {
		add(appsv1.DeploymentProgressing, corev1.ConditionTrue, "ReplicaSetUpdated", "")
	}
	if refused != nil {
		add(appsv1.DeploymentReplicaFailure, corev1.ConditionTrue, "FailedCreate", refused.Error())
	}
	return status
}
