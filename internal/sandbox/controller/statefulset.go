package controller

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
)

// Partition returns the lowest ordinal that a StatefulSet's latest template is for.
func Partition(spec appsv1.StatefulSetSpec) int {
	if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil {
		return int(ptr.Deref(rolling.Partition, 0))
	}
	return 0
}

// NextOfStatefulSet returns the ordinals of the pods to start and to stop, given the pods by ordinal.
// As in Kubernetes, a pod that is not available holds an ordered set up, even against a corrected template.
func NextOfStatefulSet(spec appsv1.StatefulSetSpec, pods map[int]Pod) (start, stop []int) {
	want, ordered := int(*spec.Replicas), spec.PodManagementPolicy != appsv1.ParallelPodManagement
	for i := range want {
		p, exists := pods[i]
		if !exists {
			start = append(start, i)
		}
		if ordered && !p.Available {
			return start, nil
		}
	}
	for _, i := range slices.Sorted(maps.Keys(pods)) {
		if i >= want {
			stop = append(stop, i)
		}
	}
	if len(start) > 0 || len(stop) > 0 || spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return start, stop
	}
	for i := want - 1; i >= Partition(spec); i-- {
		if !pods[i].Current {
			return nil, []int{i}
		}
		if !pods[i].Available {
			break
		}
	}
	return nil, nil
}

// Revision returns the name that a StatefulSet's status and pods give the template with a hash.
func Revision(set, hash string) string { return set + "-" + hash }

// StatefulSetStatus returns a StatefulSet's status. Its current revision moves once every pod is updated and ready.
func StatefulSetStatus(s *appsv1.StatefulSet, pods []Pod) appsv1.StatefulSetStatus {
	want, have := int(*s.Spec.Replicas), count(pods)
	status := appsv1.StatefulSetStatus{
		ObservedGeneration: s.Generation,
		Replicas:           int32(have.active), UpdatedReplicas: int32(have.current), CurrentReplicas: int32(have.active - have.current),
		ReadyReplicas: int32(have.ready), AvailableReplicas: int32(have.available),
		CurrentRevision: s.Status.CurrentRevision, UpdateRevision: Revision(s.Name, TemplateHash(&s.Spec.Template)),
	}
	if status.CurrentRevision == "" || have.active == want && have.current == want && have.ready == want {
		status.CurrentRevision = status.UpdateRevision
	}
	if status.CurrentRevision == status.UpdateRevision {
		status.CurrentReplicas = status.UpdatedReplicas
	}
	return status
}
