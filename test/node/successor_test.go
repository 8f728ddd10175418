package node

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func (p *platform) crashingSuccessor(t *testing.T) {
	image, err := operatorimage.Append(p.operator, map[string]operatorimage.File{
		operatorimage.Entrypoint: {Data: []byte("#!/bin/sh\nexit 5\n"), Executable: true},
	})
	testenv.Must(t, err)
	p.set(t, "web", server)
	p.brokenSuccessor(t, p.buildOn(t, p.push(t, image, "platform/crashing-operator")), "exit status 5")
}

func (p *platform) unpullableSuccessor(t *testing.T) {
	p.set(t, "web", server)
	broken := p.build(t)
	broken.image = strings.Replace(broken.image, releaseRepository, hiddenRepository, 1)
	p.brokenSuccessor(t, broken, "not found")
}

// brokenSuccessor asks for a release that changes the component web, and whose operator cannot run.
func (p *platform) brokenSuccessor(t *testing.T, broken *release, cause string) {
	outgoing := p.awaitPod(t, operatorNamespace, "is ready", isReady)
	p.update(t, broken)
	successor := p.firstPod(t, broken.requested, broken.image)
	p.checkDiagnosed(t, successor, cause)
	testenv.Consistently(t, quietPeriod(), func() error { return p.stillSays(t, successor.object.Name, cause) })
	p.checkHeld(t, broken, "web")
	if _, ok := p.pods.find(t, broken.requested, func(pod *corev1.Pod) bool { return imageOf(pod) == broken.images["web"] }); ok {
		t.Error("the outgoing operator went on without its successor")
	}

	corrected := p.correct(t)
	p.checkNeverCompleted(t, broken)
	p.checkHandOver(t, outgoing, corrected)
}

// checkHandOver checks that the outgoing operator ran until that of a release was ready, and then stopped cleanly.
func (p *platform) checkHandOver(t *testing.T, outgoing *corev1.Pod, r *release) {
	t.Helper()
	first := p.pods.await(t, outgoing.CreationTimestamp.Time, "the hand-over", func(pod *corev1.Pod) bool {
		return imageOf(pod) == r.image && isReady(pod) || pod.UID == outgoing.UID && pod.DeletionTimestamp != nil
	})
	if first.object.UID == outgoing.UID {
		t.Error("the outgoing operator was stopped before its successor was ready")
	}
	ended := p.pods.await(t, first.seen, "the outgoing operator to end", func(pod *corev1.Pod) bool {
		return pod.UID == outgoing.UID && containerOf(pod).State.Terminated != nil
	})
	if status := containerOf(ended.object).State.Terminated.ExitCode; status != 0 {
		t.Errorf("the outgoing operator ended with exit status %d", status)
	}
}
