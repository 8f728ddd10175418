package controller

import appsv1 "k8s.io/api/apps/v1"

// NextOfDaemonSet returns how many pods to start on the one node, and the indexes of those to stop.
func NextOfDaemonSet(spec appsv1.DaemonSetSpec, pods []Pod) (start int, stop []int) {
	switch {
	case len(pods) == 0:
		return 1, nil
	case !pods[0].Current && spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType:
		return 0, []int{0}
	}
	return 0, nil
}

// DaemonSetStatus returns the status of a DaemonSet in a cluster with one node.
func DaemonSetStatus(d *appsv1.DaemonSet, pods []Pod) appsv1.DaemonSetStatus {
	have := count(pods)
	return appsv1.DaemonSetStatus{
		ObservedGeneration:     d.Generation,
		DesiredNumberScheduled: 1, CurrentNumberScheduled: int32(have.active), UpdatedNumberScheduled: int32(have.current),
		NumberReady: int32(have.ready), NumberAvailable: int32(have.available), NumberUnavailable: int32(1 - have.available),
	}
}
