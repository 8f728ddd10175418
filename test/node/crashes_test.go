package node

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// withScratchSpace describes two pods, each of which the kubelet evicts if it puts more than 1 MiB in /data.
func withScratchSpace(script string) func(app) runtime.Object {
	return func(a app) runtime.Object {
		scratch := &corev1.EmptyDirVolumeSource{SizeLimit: new(resource.MustParse("1Mi"))}
		return a.deployment(2, withVolume(a.probed(script), corev1.VolumeSource{EmptyDir: scratch}))
	}
}

// crashingAndSlowPods has two components crash, beside two that are sound but easy to take for broken.
func (p *platform) crashingAndSlowPods(t *testing.T) {
	start := time.Now()
	greedy := p.awaitPod(t, "search", "is ready", isReady)
	p.run(t, "kubectl", "exec", "--namespace", greedy.Namespace, greedy.Name, "--", "dd", "if=/dev/zero", "of=/data/fill", "bs=1M", "count=2")
	cacheBefore := p.images["cache"]

	p.set(t, "worker", func(a app) runtime.Object { return a.deployment(1, a.unprobed("sleep 3; exit 3")) })
	p.set(t, "database", func(a app) runtime.Object { return a.statefulSet(2, 0, a.probed("exit 4")) })
	p.set(t, "search", withScratchSpace("sleep 20; "+serve))
	p.set(t, "cache", partitioned)
	broken := p.build(t)
	p.pods.await(t, start, "the kubelet to evict "+greedy.Name, func(pod *corev1.Pod) bool { return pod.UID == greedy.UID && pod.Status.Reason == "Evicted" })
	p.update(t, broken)
	workerPod := p.firstPod(t, broken.requested, broken.images["worker"])
	databasePod := p.firstPod(t, broken.requested, broken.images["database"])

	t.Run("a crash with no probe is named", func(t *testing.T) { p.checkDiagnosed(t, workerPod, "exit status 3") })
	t.Run("a crash in a StatefulSet is named", func(t *testing.T) { p.checkDiagnosed(t, databasePod, "exit status 4") })
	t.Run("conditions hold while a crashing container is up", func(t *testing.T) { p.checkNoFlapping(t, broken.requested, workerPod.object) })
	t.Run("an evicted pod does not count against slow ones", func(t *testing.T) {
		p.operators.await(t, broken.requested, "search to be updated", broken.isReportedBy("search"))
		if changes := p.changesOf(t, start, "search", configv1.OperatorDegraded); len(changes) > 0 {
			t.Errorf("Degraded changed: %v", changes)
		}
		if blamed, ok := p.versions.find(t, broken.requested, says(greedy.Name)); ok {
			t.Errorf("status blamed the evicted pod: %v", blamed.object.Status.Conditions)
		}
	})
	t.Run("a partition ends a rollout", func(t *testing.T) {
		p.operators.await(t, broken.requested, "cache to be updated, and tell of its partition", func(co *configv1.ClusterOperator) bool {
			return broken.isReportedBy("cache")(co) && strings.Contains(conditionOf(co.Status.Conditions, configv1.OperatorProgressing).Message, "partition")
		})
		var images []string
		for _, pod := range p.livePods(t, "cache") {
			images = append(images, imageOf(&pod))
		}
		if want := []string{cacheBefore, cacheBefore, broken.images["cache"]}; !slices.Equal(images, want) {
			t.Errorf("the pods run %v, want %v", images, want)
		}
	})
	t.Run("no crashing component counts as updated", func(t *testing.T) { p.checkHeld(t, broken, "worker", "database") })

	p.set(t, "worker", worker)
	p.set(t, "database", database)
	corrected := p.correct(t)
	p.checkNeverCompleted(t, broken)

	t.Run("the stale pod of a StatefulSet is deleted", func(t *testing.T) {
		testenv.Eventually(t, func() error {
			events, err := p.kube.CoreV1().Events(operatorNamespace).List(t.Context(), metav1.ListOptions{FieldSelector: "reason=StalePodDeleted"})
			testenv.Must(t, err)
			if len(events.Items) != 1 || !strings.Contains(events.Items[0].Message, databasePod.object.Name) {
				return fmt.Errorf("want one Event about %s, got %v", databasePod.object.Name, events.Items)
			}
			return nil
		})
	})
	t.Run("a pod with no probe must stay up", func(t *testing.T) {
		started := containerOf(p.awaitPod(t, "worker", "is running", isRunning)).State.Running.StartedAt
		reported := p.operators.await(t, corrected.requested, "worker to be updated", corrected.isReportedBy("worker"))
		if up := reported.seen.Sub(started.Time); up < 10*time.Second {
			t.Errorf("it counted as updated after %s", up)
		}
	})
}

// checkNoFlapping waits until a crashing pod's component is Degraded, and the container has come up
// and crashed once more. By then no condition may have gone back.
func (p *platform) checkNoFlapping(t *testing.T, start time.Time, crashing *corev1.Pod) {
	t.Helper()
	component := crashing.Namespace
	degraded := p.operators.await(t, start, component+" to be degraded", func(co *configv1.ClusterOperator) bool {
		return co.Name == component && conditionOf(co.Status.Conditions, configv1.OperatorDegraded).Status == configv1.ConditionTrue
	})
	up := p.pods.await(t, degraded.seen, "the container to come up", func(pod *corev1.Pod) bool { return pod.UID == crashing.UID && isReady(pod) })
	p.pods.await(t, up.seen, "the container to crash", func(pod *corev1.Pod) bool { return pod.UID == crashing.UID && !isReady(pod) })
	for _, changes := range [][]change{
		p.changesOf(t, start, component, configv1.OperatorDegraded),
		p.changesOf(t, start, component, configv1.OperatorAvailable),
		p.changesOf(t, start, "version", failing),
	} {
		if len(changes) > 1 {
			t.Errorf("a condition flapped: %v", changes)
		}
	}
}

func (p *platform) crashLoopInCompleteRelease(t *testing.T) {
	onlyInSoak(t)
	dir := p.mkdir(t, "poison")
	poison := filepath.Join(dir, "crash")
	p.set(t, "worker", func(a app) runtime.Object {
		return a.deployment(1, withDirectory(a.unprobed("until [ -e /data/crash ]; do sleep 1; done; sleep 3; exit 3"), dir))
	})
	p.awaitCompleted(t, p.update(t, p.build(t)))
	pod := p.awaitPod(t, "worker", "is ready", isReady)

	start := time.Now()
	testenv.Must(t, os.WriteFile(poison, nil, 0o600))
	p.checkSays(t, start, pod.Name, "exit status 3")
	// The kubelet's pauses between crashes grow until one outlasts the operator's grace.
	p.operators.await(t, start, "worker to be unavailable", func(co *configv1.ClusterOperator) bool {
		return co.Name == "worker" && conditionOf(co.Status.Conditions, configv1.OperatorAvailable).Status == configv1.ConditionFalse
	})
	p.checkNoFlapping(t, start, pod)

	mended := time.Now()
	testenv.Must(t, os.Remove(poison))
	p.pods.await(t, mended, "the container to come up", func(restarted *corev1.Pod) bool { return restarted.UID == pod.UID && isReady(restarted) })
	p.versions.await(t, mended, "Failing to clear", func(cv *configv1.ClusterVersion) bool {
		return conditionOf(cv.Status.Conditions, failing).Status == configv1.ConditionFalse
	})
}
