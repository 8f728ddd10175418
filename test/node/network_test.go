package node

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// The components of a release that carries the cluster's network, and one that needs all three.
const cni, proxy, dns, resolver = "cni", "proxy", "dns", "resolver"

// TestAReleaseCarriesTheNetwork starts from a node with no CNI, kube-proxy or cluster DNS.
func TestAReleaseCarriesTheNetwork(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, "NODE_NETWORK=none")
	p.describeOnFailure(t)
	if out := p.run(t, "kubectl", "get", "node/node", "--output=jsonpath={.status.conditions[?(@.type=='Ready')].message}"); !containsAll(out, "NetworkPluginNotReady") {
		t.Fatalf("the node has a network: %s", out)
	}

	p.setNetwork(t, true)
	first := p.build(t)
	p.install(t, first, "--host-network")
	p.awaitCompleted(t, first)

	p.setNetwork(t, false)
	broken := p.update(t, p.build(t))
	p.checkDiagnosed(t, p.firstPod(t, broken.requested, broken.images[dns]))
	p.awaitPod(t, resolver, "has lost DNS", func(pod *corev1.Pod) bool { return imageOf(pod) == first.images[resolver] && !isReady(pod) })
	if out, err := p.command("kubectl", "get", "--raw=/version", "--server=https://10.96.0.1", "--request-timeout=1s").CombinedOutput(); err == nil {
		t.Fatalf("Services still work: %s", out)
	}
	outgoing := p.awaitPod(t, operatorNamespace, "is the broken release's", func(pod *corev1.Pod) bool { return imageOf(pod) == broken.image })

	// A successor that never turns ready must not pass for ready through the outgoing operator's port.
	p.setNetwork(t, true)
	silent := p.request(t, p.buildOn(t, p.silentOperator(t)), "kubectl", "cvo", "update", "--allow-upgrade-with-warnings")
	p.awaitPod(t, operatorNamespace, "is the successor", func(pod *corev1.Pod) bool { return imageOf(pod) == silent.image && isRunning(pod) })
	p.checkSays(t, silent.requested, "has not taken over", "Readiness probe failed")

	mended := p.correct(t)
	p.checkHandOver(t, outgoing, mended)
	p.checkNeverCompleted(t, broken)
	if _, ok := p.pods.find(t, silent.requested, func(pod *corev1.Pod) bool { return imageOf(pod) == silent.image && isReady(pod) }); ok {
		t.Error("a successor that answers no probe was taken for ready")
	}
	p.checkOnHostNetwork(t, p.awaitPod(t, operatorNamespace, "is ready", isReady))

	t.Run("the API server's address is changed", func(t *testing.T) { p.changeAddress(t, mended) })
	t.Run("a restricted pod loses DNS, and moves to the host's network", func(t *testing.T) { p.rescue(t, mended) })
}

func (p *platform) changeAddress(t *testing.T, current *release) {
	onlyInSoak(t)
	before := p.awaitPod(t, operatorNamespace, "is ready", isReady)
	p.run(t, "kubectl", "cvo", "install", current.image, "--api-servers=node:6443", "--timeout=2m")
	after := p.awaitReplacement(t, before, isReady)
	p.checkOnHostNetwork(t, after)
	testenv.Consistently(t, quietPeriod(), func() error {
		if pods := p.livePods(t, operatorNamespace); len(pods) != 1 || pods[0].UID != after.UID {
			return errors.New("the operator has undone the restart")
		}
		return nil
	})
}

func (p *platform) rescue(t *testing.T, current *release) {
	onlyInSoak(t)
	p.run(t, "kubectl", "cvo", "install", current.image, "--host-network=false", "--timeout=2m")
	p.awaitPod(t, operatorNamespace, "is on the pod network", func(pod *corev1.Pod) bool { return !pod.Spec.HostNetwork && isReady(pod) })
	p.run(t, "kubectl", "patch", "clusterversion/version", "--type=merge",
		`--patch=spec: {overrides: [{group: "", kind: Service, namespace: dns, name: dns, unmanaged: true}]}`)
	p.versions.await(t, current.requested, "the override", says("overrides"))
	p.run(t, "kubectl", "delete", "service/dns", "--namespace", dns)
	p.awaitPod(t, resolver, "has lost DNS", func(pod *corev1.Pod) bool { return !isReady(pod) })

	next := p.request(t, p.build(t), "kubectl", "cvo", "update", "--allow-upgrade-with-warnings")
	p.checkSays(t, next.requested, "cluster DNS", "--host-network")
	p.run(t, "kubectl", "cvo", "install", current.image, "--host-network", "--wait=false")
	p.awaitPod(t, operatorNamespace, "is the next release's", func(pod *corev1.Pod) bool { return imageOf(pod) == next.image && pod.Spec.HostNetwork })
	p.run(t, "kubectl", "patch", "clusterversion/version", "--type=merge", "--patch=spec: {overrides: null}")
	p.awaitCompleted(t, next)
}

// silentOperator pushes an operator that runs but serves nothing, and whose probe command is the real one.
func (p *platform) silentOperator(t *testing.T) string {
	t.Helper()
	program, err := os.ReadFile(testenv.Daemon(t))
	testenv.Must(t, err)
	image, err := operatorimage.Append(p.operator, map[string]operatorimage.File{
		"/real":                  {Data: program, Executable: true},
		operatorimage.Entrypoint: {Data: []byte("#!/bin/sh\n[ $1 = probe ] || set -- \"$@\" --listen= --probe-socket=\nexec /real \"$@\"\n"), Executable: true},
	})
	testenv.Must(t, err)
	return p.push(t, image, "platform/silent-operator")
}

// setNetwork gives the next release a network that works, or one that takes down what the last has set up.
func (p *platform) setNetwork(t *testing.T, works bool) {
	t.Helper()
	configure, forward := fmt.Sprintf("cp %[1]s/pods.conflist %[1]s/net.d/", p.dir), p.dir+"/bin/node-proxy"
	if !works {
		configure = fmt.Sprintf(`sed s/bridge/missing/ %[1]s/pods.conflist >%[1]s/net.d/pods.conflist; %s ip link del cni0`, p.dir, p.dir+"/busybox/bin/busybox")
		forward += " --cleanup"
	}
	for component, script := range map[string]string{cni: configure, proxy: forward} {
		p.set(t, component, func(a app) runtime.Object {
			daemons := a.daemonSet(corev1.Toleration{Operator: corev1.TolerationOpExists})
			pod := &daemons.Spec.Template.Spec
			*pod = onTheNode(a, script+"; exec sleep inf")
			pod.HostNetwork, pod.Tolerations = true, []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
			pod.Containers[0].SecurityContext = &corev1.SecurityContext{Capabilities: &corev1.Capabilities{Add: []corev1.Capability{"NET_ADMIN"}}}
			return daemons
		})
	}
	corefile := filepath.Join(p.dir, "Corefile.cluster")
	testenv.Must(t, os.WriteFile(corefile, []byte(". {\n hosts\n}\n"), 0o600))
	coredns := p.run(t, "sh", "-c", "command -v coredns")
	p.set(t, dns, func(a app) runtime.Object { return a.deployment(1, onTheNode(a, "exec "+coredns+" -conf "+corefile)) })
	testenv.Must(t, os.WriteFile(filepath.Join(p.sources, dns, "service.yaml"), []byte(
		"{apiVersion: v1, kind: Service, metadata: {name: dns}, spec: {clusterIP: 10.96.0.10, selector: {app: dns}, ports: [{port: 53, protocol: UDP}]}}"), 0o600))
	p.set(t, resolver, func(a app) runtime.Object {
		pod := a.unprobed("exec sleep inf")
		pod.Containers[0].ReadinessProbe = &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"nslookup", "-type=a", registry + "."}}},
			PeriodSeconds: 2, TimeoutSeconds: 2,
		}
		return a.deployment(1, pod)
	})
}

// onTheNode returns a pod that runs a script among the node's own files and programs.
func onTheNode(a app, script string) corev1.PodSpec {
	pod := withDirectory(a.unprobed(""), "/")
	pod.Containers[0].Command = []string{"chroot", "/data", "/bin/sh", "-c", script}
	return pod
}

// checkOnHostNetwork checks that an operator needs no pod network, and has got the port from the one before it.
func (n *node) checkOnHostNetwork(t *testing.T, pod *corev1.Pod) {
	t.Helper()
	if restarts := containerOf(pod).RestartCount; !pod.Spec.HostNetwork || restarts > 0 {
		t.Errorf("the operator's hostNetwork is %t, and it was restarted %d times", pod.Spec.HostNetwork, restarts)
	}
	testenv.Eventually(t, func() error {
		return n.command("kubectl", "get", "--raw=/readyz", "--insecure-skip-tls-verify", "--server=https://"+net.JoinHostPort(pod.Status.PodIP, "9099")).Run()
	})
}
