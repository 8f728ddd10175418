package node

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// disruptedUpdate holds an update at a pod that is not ready until the test says so, and disturbs it there.
func (p *platform) disruptedUpdate(t *testing.T) {
	gate := p.mkdir(t, "gate")
	p.set(t, "api", func(a app) runtime.Object {
		return a.deployment(1, withDirectory(a.probed("exec httpd -f -p 8080 -h /data"), gate))
	})
	outgoing := p.awaitPod(t, operatorNamespace, "is ready", isReady)
	r := p.update(t, p.build(t))
	operand := p.awaitPod(t, "api", "runs the new image", func(pod *corev1.Pod) bool { return imageOf(pod) == r.images["api"] && isRunning(pod) })
	p.checkHandOver(t, outgoing, r)

	// Only the restarted kubelet can start the operand's replacement.
	p.restartKubelet(t)
	p.evict(t, operand)
	operand = p.awaitReplacement(t, operand, isRunning)
	p.checkHeld(t, r, "api")

	operator := p.awaitPod(t, operatorNamespace, "is running", isRunning)
	p.evict(t, operator)
	operator = p.awaitReplacement(t, operator, isRunning)
	p.awaitLeader(t, operator)
	p.checkHeld(t, r, "api")

	opened := time.Now()
	testenv.Must(t, os.WriteFile(filepath.Join(gate, "ready"), nil, 0o600))
	completed := p.awaitCompleted(t, r)
	if entry := completed.object.Status.History[0]; completed.seen.Before(opened) || !entry.Verified {
		t.Errorf("want a verified update that ends after %s, when %s could be ready, got %+v", opened, operand.Name, entry)
	}
}

func (p *platform) awaitLeader(t *testing.T, operator *corev1.Pod) {
	t.Helper()
	testenv.Eventually(t, func() error {
		lease, err := p.kube.CoordinationV1().Leases(operatorNamespace).Get(t.Context(), "version", metav1.GetOptions{})
		testenv.Must(t, err)
		if holder := lease.Spec.HolderIdentity; holder == nil || !strings.HasPrefix(*holder, operator.Name) {
			return fmt.Errorf("%s does not hold the Lease: %s", operator.Name, &lease.Spec)
		}
		return nil
	})
}

// disruptedCompleteRelease checks that what happens to any healthy cluster changes no condition.
func (p *platform) disruptedCompleteRelease(t *testing.T) {
	p.awaitAllReady(t)
	probed, unprobed := p.awaitPod(t, "web", "is ready", isReady), p.awaitPod(t, "worker", "is ready", isReady)
	start := time.Now()
	p.restartKubelet(t)
	p.evict(t, probed)
	p.evict(t, unprobed)
	p.awaitReplacement(t, probed, isReady)
	p.awaitReplacement(t, unprobed, isReady)
	p.awaitAllReady(t)
	testenv.Consistently(t, quietPeriod(), func() error {
		if changes := p.changes(t, start); len(changes) > 0 {
			return fmt.Errorf("conditions changed: %v", changes)
		}
		return nil
	})
}

// killedOperator checks that the operator does not wait for the Lease that its own pod holds.
func (p *platform) killedOperator(t *testing.T) {
	killed := p.awaitPod(t, operatorNamespace, "is ready", isReady)
	p.awaitLeader(t, killed)
	before := containerOf(killed)
	p.run(t, "ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", strings.TrimPrefix(before.ContainerID, "containerd://"))
	p.run(t, "kubectl", "delete", "configmap", lastComponent, "--namespace", lastComponent)
	p.awaitPod(t, operatorNamespace, "has restarted", func(pod *corev1.Pod) bool {
		return pod.UID == killed.UID && containerOf(pod).RestartCount > before.RestartCount && isRunning(pod)
	})

	restarted := time.Now()
	testenv.EventuallyWithin(t, 30*time.Second, func() error { // The Lease lasts for more than two minutes.
		_, err := p.kube.CoreV1().ConfigMaps(lastComponent).Get(t.Context(), lastComponent, metav1.GetOptions{})
		return err
	})
	t.Logf("the operator repaired the cluster %.1f s after its restart", time.Since(restarted).Seconds())
}
