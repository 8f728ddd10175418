package node

import (
	"net"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func TestAProbeWaitsForItsDelayAndItsThreshold(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	p, started := &pod{ip: "127.0.0.1", object: &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}}, time.Now()
	got := <-p.probe(t.Context(), image{}, &corev1.Probe{
		ProbeHandler:        corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt(listener.Addr().(*net.TCPAddr).Port)}},
		InitialDelaySeconds: 1, PeriodSeconds: 1, TimeoutSeconds: 10, SuccessThreshold: 2, FailureThreshold: 1,
	}, started, failed)
	if took := time.Since(started); got != passed || took < 2*time.Second {
		t.Errorf("verdict %d after %s, want a pass after the delay and one period", got, took)
	}
}
