package controller

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
)

func TestNextOfStatefulSet(t *testing.T) {
	ordered := appsv1.StatefulSetSpec{Replicas: new(int32(2))}
	parallel, partitioned, onDelete := ordered, ordered, ordered
	parallel.PodManagementPolicy = appsv1.ParallelPodManagement
	partitioned.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(1))}
	onDelete.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
	for name, c := range map[string]struct {
		spec        appsv1.StatefulSetSpec
		pods        map[int]Pod
		start, stop []int
	}{
		"one at a time":                   {ordered, nil, []int{0}, nil},
		"after the one before is ready":   {ordered, map[int]Pod{0: starting}, nil, nil},
		"all at once":                     {parallel, nil, []int{0, 1}, nil},
		"the highest is updated first":    {ordered, map[int]Pod{0: old, 1: old}, nil, []int{1}},
		"and must turn ready":             {parallel, map[int]Pod{0: old, 1: starting}, nil, nil},
		"before the next":                 {ordered, map[int]Pod{0: old, 1: ready}, nil, []int{0}},
		"a bad pod outlasts a correction": {ordered, map[int]Pod{0: old, 1: broken}, nil, nil},
		"a partition keeps the lower":     {partitioned, map[int]Pod{0: old, 1: ready}, nil, nil},
		"OnDelete keeps all":              {onDelete, map[int]Pod{0: old, 1: old}, nil, nil},
		"OnDelete fills a gap":            {onDelete, map[int]Pod{0: old}, []int{1}, nil},
		"scaled down":                     {ordered, map[int]Pod{0: ready, 1: ready, 2: ready}, nil, []int{2}},
	} {
		if start, stop := NextOfStatefulSet(c.spec, c.pods); !slices.Equal(start, c.start) || !slices.Equal(stop, c.stop) {
			t.Errorf("%s: start %v and stop %v, want %v and %v", name, start, stop, c.start, c.stop)
		}
	}
}

func TestCurrentRevisionMovesLast(t *testing.T) {
	s := &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Replicas: new(int32(2))}, Status: appsv1.StatefulSetStatus{CurrentRevision: "earlier"}}
	for _, pods := range [][]Pod{{old, ready}, {starting, ready}} {
		if status := StatefulSetStatus(s, pods); status.CurrentRevision != "earlier" {
			t.Errorf("with pods %v the status is %+v", pods, status)
		}
	}
	if status := StatefulSetStatus(s, []Pod{ready, ready}); status.CurrentRevision != status.UpdateRevision || status.CurrentReplicas != 2 {
		t.Errorf("after the rollout the status is %+v", status)
	}
}
