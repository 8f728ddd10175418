package installer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestWhenAWaitEnds(t *testing.T) {
	for name, c := range map[string]struct {
		change             func(*State)
		installed, stopped bool
		fails              string
	}{
		"complete":           {change: func(*State) {}, installed: true},
		"partial":            {change: func(s *State) { s.history()[0].State = configv1.PartialUpdate }},
		"another release":    {change: func(s *State) { s.history()[0].Image = "two" }},
		"an old pod remains": {change: func(s *State) { s.Deployment.Status.Replicas = 2 }},
		"not observed":       {change: func(s *State) { s.Deployment.Generation, s.Pods = 2, nil }},
		"scaled to zero":     {change: func(s *State) { s.Deployment.Spec.Replicas, s.Pods[0].Status.Phase = new(int32(0)), corev1.PodFailed }, stopped: true, fails: "has been stopped"},
		"deleted":            {change: func(s *State) { s.Deployment, s.Pods = nil, nil }, stopped: true, fails: "has been deleted"},
	} {
		s := State{
			ClusterVersion: &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{History: []configv1.UpdateHistory{{Image: "one", State: configv1.CompletedUpdate}}}},
			Deployment:     &appsv1.Deployment{Status: appsv1.DeploymentStatus{Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}},
			Pods:           make([]corev1.Pod, 1),
		}
		c.change(&s)
		installed, err := s.hasInstalled("one")
		if installed != c.installed || s.hasStopped() != c.stopped || (err == nil) != (c.fails == "") || !strings.Contains(fmt.Sprint(err), c.fails) {
			t.Errorf("%s: installed %t, stopped %t, %v", name, installed, s.hasStopped(), err)
		}
	}
}

func TestOpenShiftKeepsItsOperator(t *testing.T) {
	cluster, err := client.New(testenv.StaticServer(t, map[string]string{
		"/apis/config.openshift.io/v1/infrastructures/cluster": "{apiVersion: config.openshift.io/v1, kind: Infrastructure}",
	}))
	testenv.Must(t, err)
	if _, err := (Installer{Cluster: cluster}).Uninstall(t.Context(), true, nil); err == nil || !strings.Contains(err.Error(), "this is an OpenShift cluster") {
		t.Errorf("got %v", err)
	}
}

func TestAPodThatStaysUnreadyIsTrouble(t *testing.T) {
	started := metav1.Now()
	s := State{Pods: []corev1.Pod{{Status: corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{
		{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: started}}},
	}}}}}
	if early, late := s.Trouble(started.Time), s.Trouble(started.Add(time.Minute)); early != "" || !strings.Contains(late, "API server") {
		t.Errorf("at first %q, and after a minute %q", early, late)
	}
}
