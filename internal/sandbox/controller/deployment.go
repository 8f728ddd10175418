package controller

import (
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// The reasons of a Deployment's Progressing condition.
const (
	rolledOut    = "NewReplicaSetAvailable"
	rollingOut   = "ReplicaSetUpdated"
	paused       = "DeploymentPaused"
	pastDeadline = "ProgressDeadlineExceeded"
)

// limits returns how far a rollout may go above and below the wanted number of pods.
func limits(spec appsv1.DeploymentSpec) (surge, unavailable int) {
	rolling := spec.Strategy.RollingUpdate
	if rolling == nil {
		return 0, 0
	}
	// The API server has validated both.
	surge, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, int(*spec.Replicas), true)
	unavailable, _ = intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, int(*spec.Replicas), false)
	if surge == 0 && unavailable == 0 {
		unavailable = 1 // A percentage that rounds to nothing must not stop the rollout.
	}
	return surge, unavailable
}

// NextOfDeployment returns how many pods to start, and the indexes of those to stop. pods are oldest
// first. It is not for a Deployment that was paused before its latest template began to roll out.
func NextOfDeployment(spec appsv1.DeploymentSpec, pods []Pod) (start int, stop []int) {
	want, have := int(*spec.Replicas), count(pods)
	if spec.Paused && have.outdated > 0 {
		return 0, nil
	}
	recreate := spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType
	surge, unavailable := limits(spec)
	// Old pods may go while this many would be left over, if the new ones never turned available.
	spare := have.active - (want - unavailable)
	for _, p := range pods {
		if p.Current && !p.Available && !p.Stopping {
			spare--
		}
	}
	excess, available := have.current-want, have.available
	for i, p := range slices.Backward(pods) {
		switch {
		case p.Stopping:
			continue
		case p.Current && excess > 0:
			excess--
		case p.Current:
			continue
		case recreate, want == 0, !p.Available && spare > 0, p.Available && available > want-unavailable:
			spare--
		default:
			continue
		}
		if stop = append(stop, i); p.Available {
			available--
		}
	}
	if recreate && have.outdated > 0 {
		return 0, stop
	}
	return max(0, min(want-have.current, want+surge-have.active)), stop
}

// DeploymentStatus returns a Deployment's status, and how long until its progress deadline if that
// is running. refused is why a new pod could not be created, if one could not.
func DeploymentStatus(d *appsv1.Deployment, pods []Pod, refused error, now time.Time) (status appsv1.DeploymentStatus, deadline time.Duration) {
	want, have := int(*d.Spec.Replicas), count(pods)
	_, unavailable := limits(d.Spec)
	status = appsv1.DeploymentStatus{
		ObservedGeneration: d.Generation,
		Replicas:           int32(have.active), UpdatedReplicas: int32(have.current),
		ReadyReplicas: int32(have.ready), AvailableReplicas: int32(have.available), UnavailableReplicas: int32(max(want, have.active) - have.available),
	}
	available := nextCondition(d, appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "", now)
	if have.available < want-unavailable {
		available = nextCondition(d, appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "", now)
	}
	progressing, deadline := progress(d, status, now)
	status.Conditions = []appsv1.DeploymentCondition{available, progressing}
	if refused != nil {
		status.Conditions = append(status.Conditions, nextCondition(d, appsv1.DeploymentReplicaFailure, corev1.ConditionTrue, "FailedCreate", refused.Error(), now))
	}
	return status, deadline
}

// progress returns the Progressing condition that goes with the counts in status. Its
// LastUpdateTime is when the rollout last got further, from which the deadline is counted.
func progress(d *appsv1.Deployment, status appsv1.DeploymentStatus, now time.Time) (c appsv1.DeploymentCondition, deadline time.Duration) {
	condition := func(s corev1.ConditionStatus, reason, message string) appsv1.DeploymentCondition {
		return nextCondition(d, appsv1.DeploymentProgressing, s, reason, message, now)
	}
	want, before, old := *d.Spec.Replicas, d.Status, find(d, appsv1.DeploymentProgressing)
	changed := before.ObservedGeneration != d.Generation
	further := changed || status.UpdatedReplicas > before.UpdatedReplicas || status.ReadyReplicas > before.ReadyReplicas ||
		status.Replicas-status.UpdatedReplicas < before.Replicas-before.UpdatedReplicas
	switch {
	case d.Spec.Paused:
		return condition(corev1.ConditionUnknown, paused, ""), 0
	case status.Replicas == want && status.UpdatedReplicas == want && status.AvailableReplicas == want:
		return condition(corev1.ConditionTrue, rolledOut, ""), 0
	case old.Reason == rolledOut && !changed, old.Reason == pastDeadline && !further:
		return old, 0 // Pods that fail after a rollout has ended do not start the clock again.
	}
	if c = condition(corev1.ConditionTrue, rollingOut, ""); further {
		c.LastUpdateTime = metav1.NewTime(now)
	}
	limit := time.Duration(ptr.Deref(d.Spec.ProgressDeadlineSeconds, math.MaxInt32)) * time.Second
	if deadline = c.LastUpdateTime.Add(limit).Sub(now); deadline > 0 {
		return c, deadline
	}
	return condition(corev1.ConditionFalse, pastDeadline, "The new pods did not become available in time."), 0
}

func find(d *appsv1.Deployment, t appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
	for _, c := range d.Status.Conditions {
		if c.Type == t {
			return c
		}
	}
	return appsv1.DeploymentCondition{}
}

// nextCondition returns a new condition, or the Deployment's present one if that has the same status and reason.
func nextCondition(d *appsv1.Deployment, t appsv1.DeploymentConditionType, s corev1.ConditionStatus, reason, message string, now time.Time) appsv1.DeploymentCondition {
	if old := find(d, t); old.Status == s && old.Reason == reason {
		return old
	}
	return appsv1.DeploymentCondition{Type: t, Status: s, Reason: reason, Message: message, LastUpdateTime: metav1.NewTime(now), LastTransitionTime: metav1.NewTime(now)}
}
