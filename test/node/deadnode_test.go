package node

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// agent tolerates every taint, so its controller still wants a pod on a dead node.
func agent(a app) runtime.Object {
	return a.daemonSet(corev1.Toleration{Operator: corev1.TolerationOpExists})
}

// logShipper does not tolerate a dead node. Its pod stays there, but its controller stops counting it.
func logShipper(a app) runtime.Object {
	return a.daemonSet(corev1.Toleration{Key: fakeTaint, Operator: corev1.TolerationOpExists})
}

// deadNode lets one of five nodes die. Its fake nodes die with the stage, so it must be the last.
func (p *platform) deadNode(t *testing.T) {
	const dead = "rack-4"
	for _, name := range []string{"rack-1", "rack-2", "rack-3"} {
		p.addFakeNode(t, name)
	}
	kill := p.addFakeNode(t, dead)
	for _, component := range []string{"agent", "logs"} {
		testenv.Eventually(t, func() error {
			if pods := p.livePods(t, component); len(pods) != 5 {
				return fmt.Errorf("%s has %d pods", component, len(pods))
			}
			return nil
		})
	}
	p.awaitAllReady(t)
	kill()

	p.set(t, "web", server)
	unchanged := p.build(t)
	p.sign(t, unchanged)
	stranded := p.awaitPod(t, "agent", "is lost with its node", func(pod *corev1.Pod) bool { return pod.Spec.NodeName == dead && !isReady(pod) })
	if !t.Run("an unchanged DaemonSet does not hold the update", func(t *testing.T) {
		p.run(t, "kubectl", "cvo", "plan", unchanged.image)
		p.awaitCompleted(t, p.update(t, unchanged))
	}) {
		return
	}

	t.Run("a changed DaemonSet names the node", func(t *testing.T) {
		p.set(t, "agent", agent)
		changed := p.build(t)
		p.sign(t, changed)
		plan, _ := p.command("kubectl", "cvo", "plan", changed.image).CombinedOutput() // Any verdict will do.
		if !strings.Contains(string(plan), dead) {
			t.Errorf("the plan does not name the node:\n%s", plan)
		}
		p.update(t, changed)
		deleted := p.pods.await(t, changed.requested, "the rollout to reach the dead node", func(pod *corev1.Pod) bool {
			return pod.UID == stranded.UID && pod.DeletionTimestamp != nil
		})
		p.checkSays(t, deleted.seen, dead, stranded.Name)
		p.checkHeld(t, changed, "agent")

		p.run(t, "kubectl", "delete", "node", dead)
		p.awaitCompleted(t, changed)
	})
}
