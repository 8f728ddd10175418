package controller

import (
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var (
	old, broken     = Pod{Ready: true, Available: true}, Pod{}
	starting, ready = Pod{Current: true}, Pod{Current: true, Ready: true, Available: true}
)

func TestNextOfDeployment(t *testing.T) {
	rolling := func(replicas int32, surge, unavailable int32) appsv1.DeploymentSpec {
		return appsv1.DeploymentSpec{Replicas: &replicas, Strategy: appsv1.DeploymentStrategy{RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge: new(intstr.FromInt32(surge)), MaxUnavailable: new(intstr.FromInt32(unavailable)),
		}}}
	}
	ours := rolling(1, 1, 0)
	recreate := appsv1.DeploymentSpec{Replicas: new(int32(1)), Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}}
	onHold := rolling(1, 1, 0)
	onHold.Paused = true
	for name, c := range map[string]struct {
		spec  appsv1.DeploymentSpec
		pods  []Pod
		start int
		stop  []int
	}{
		"the first pod":                      {ours, nil, 1, nil},
		"at rest":                            {ours, []Pod{ready}, 0, nil},
		"a new template":                     {ours, []Pod{old}, 1, nil},
		"a successor that is not ready":      {ours, []Pod{old, starting}, 0, nil},
		"a successor that is ready":          {ours, []Pod{old, ready}, 0, []int{0}},
		"a corrected template":               {ours, []Pod{old, broken}, 0, []int{1}},
		"back to the first template":         {ours, []Pod{ready, broken}, 0, []int{1}},
		"a successor within minReadySeconds": {ours, []Pod{old, {Current: true, Ready: true}}, 0, nil},
		"paused halfway":                     {onHold, []Pod{old, ready}, 0, nil},
		"paused at rest, with a pod lost":    {onHold, nil, 1, nil},
		"scaled to zero":                     {rolling(0, 1, 0), []Pod{old, starting}, 0, []int{1, 0}},
		"no surge":                           {rolling(1, 0, 1), []Pod{old}, 0, []int{0}},
		"recreate stops first":               {recreate, []Pod{old}, 0, []int{0}},
		"recreate waits for the end":         {recreate, []Pod{{Stopping: true}}, 0, nil},
	} {
		if start, stop := NextOfDeployment(c.spec, c.pods); start != c.start || !slices.Equal(stop, c.stop) {
			t.Errorf("%s: start %d and stop %v, want %d and %v", name, start, stop, c.start, c.stop)
		}
	}
}

func TestProgressDeadline(t *testing.T) {
	d := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(1)), ProgressDeadlineSeconds: new(int32(60))}}
	for _, step := range []struct {
		name       string
		second     int64
		generation int64
		pods       []Pod
		reason     string
		deadline   time.Duration
	}{
		{"a rollout starts the clock", 0, 1, []Pod{starting}, rollingOut, time.Minute},
		{"waiting does not stop it", 45, 1, []Pod{starting}, rollingOut, 15 * time.Second},
		{"it runs out", 60, 1, []Pod{starting}, pastDeadline, 0},
		{"and stays so", 70, 1, []Pod{starting}, pastDeadline, 0},
		{"a correction starts it again", 80, 2, []Pod{broken, starting}, rollingOut, time.Minute},
		{"the rollout ends", 90, 2, []Pod{ready}, rolledOut, 0},
		{"a later crash is no rollout", 900, 2, []Pod{starting}, rolledOut, 0},
	} {
		var deadline time.Duration
		d.Generation = step.generation
		d.Status, deadline = DeploymentStatus(d, step.pods, nil, time.Unix(step.second, 0))
		if got := find(d, appsv1.DeploymentProgressing).Reason; got != step.reason || deadline != step.deadline {
			t.Errorf("%s: %s with %s to go, want %s with %s", step.name, got, deadline, step.reason, step.deadline)
		}
	}
}
