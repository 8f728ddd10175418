package node

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func TestNext(t *testing.T) {
	rolling := func(replicas int32, surge, unavailable int32) appsv1.DeploymentSpec {
		return appsv1.DeploymentSpec{Replicas: &replicas, Strategy: appsv1.DeploymentStrategy{RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge: new(intstr.FromInt32(surge)), MaxUnavailable: new(intstr.FromInt32(unavailable)),
		}}}
	}
	ours := rolling(1, 1, 0)
	recreate := appsv1.DeploymentSpec{Replicas: new(int32(1)), Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}}
	old, broken, starting, ready := podState{ready: true}, podState{}, podState{current: true}, podState{current: true, ready: true}
	for name, c := range map[string]struct {
		spec  appsv1.DeploymentSpec
		pods  []podState
		start int
		stop  []int
	}{
		"the first pod":                 {ours, nil, 1, nil},
		"at rest":                       {ours, []podState{ready}, 0, nil},
		"a new template":                {ours, []podState{old}, 1, nil},
		"a successor that is not ready": {ours, []podState{old, starting}, 0, nil},
		"a successor that is ready":     {ours, []podState{old, ready}, 0, []int{0}},
		"a corrected template":          {ours, []podState{old, broken}, 0, []int{1}},
		"back to the first template":    {ours, []podState{ready, broken}, 0, []int{1}},
		"scaled to zero":                {rolling(0, 1, 0), []podState{old, starting}, 0, []int{1, 0}},
		"no surge":                      {rolling(1, 0, 1), []podState{old}, 0, []int{0}},
		"recreate stops first":          {recreate, []podState{old}, 0, []int{0}},
		"recreate waits for the end":    {recreate, []podState{{stopping: true}}, 0, nil},
	} {
		if start, stop := next(c.spec, c.pods); start != c.start || !slices.Equal(stop, c.stop) {
			t.Errorf("%s: start %d and stop %v, want %d and %v", name, start, stop, c.start, c.stop)
		}
	}
}
