package node

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	// chartValues are the cluster's own, and placeholders take their place in the release.
	chartValues = `{replicas: 2, resources: {limits: {memory: 48Mi}}, domain: eu1.example.com, greeting: moin, password: sesame,
  env: [{name: REGION, value: eu1}], mountConfig: true, nodeSelector: {kubernetes.io/os: linux}}`
	placeholders = `{replicas: '${cvo.replicas}', resources: '${cvo.resources}', domain: '${cvo.domain}'}`
	chartRelease = `apiVersion: cvo.openshift.io/v1
kind: Release
version: 1.0.0
parameters:
- {name: domain, type: string}
- {name: replicas, type: integer, default: 1}
- {name: resources, type: object, default: {}}
components:
- {name: shop, namespace: shop}
`
)

// TestAdoptingAChart takes over what the real Helm has installed, while its pods run.
func TestAdoptingAChart(t *testing.T) {
	onlyInSoak(t)
	t.Parallel()
	helm := append(testenv.HelmEnv(t.TempDir()), testenv.Helm(t), "--namespace", "shop")
	n := startNode(t)
	n.describeOnFailure(t)
	testenv.Program(t, "kubectl-cvo") // The node has bin/ on its PATH.
	dir := n.mkdir(t, "sources")
	file := func(name, content string) string {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	const webTag = registry + "/shop/web:v1.0.0"
	webDigest, workerDigest := n.pushApp(t, webTag), n.pushApp(t, registry+"/shop/worker:v1.0.0")
	chart := func(command, values string, flags ...string) string {
		return n.run(t, "env", slices.Concat(helm, []string{command, "shop", testenv.Chart(t),
			"--set", "webImage=" + webTag + ",workerImage=" + workerDigest, "--values", file("values.yaml", values)}, flags)...)
	}
	chart("install", chartValues, "--create-namespace", "--wait")

	n.mkdir(t, "sources/shop")
	file("shop/all.yaml", chart("template", placeholders, "--no-hooks"))
	file("release.yaml", chartRelease)
	image := n.run(t, "kubectl", "cvo", "release", "new", dir, "--operator-image", n.push(t, n.operatorImage(t), "platform/operator"), "--to-image", releaseRepository)

	contents := func() string {
		objects := n.run(t, "kubectl", "get", "--namespace", "shop", "deployment/web", "deployment/worker", "service/web", "configmap/web", "secret/web",
			"--output", `jsonpath={range .items[*]}{.metadata.uid} {.spec} {.data}{"\n"}{end}`)
		return strings.ReplaceAll(objects, webTag, webDigest)
	}
	before, worker := contents(), n.readyPodsOf(t, workerDigest)

	settings := filepath.Join(dir, "settings.yaml")
	preview := n.run(t, "kubectl", "cvo", "install", image, "--dry-run", "--adopt", "--write-settings", settings)
	if !containsAll(preview, `deployment "shop/web" (restarts, only because an image goes from tag to digest)`, "Workloads that restart: 1.", "keeps every setting") {
		t.Errorf("the preview says:\n%s", preview)
	}
	n.run(t, "kubectl", "cvo", "install", image, "--adopt", "--yes", "--settings", settings, "--helm-backup", filepath.Join(dir, "records.yaml"), "--timeout", patience.String())

	if out, err := n.command("env", append(helm, "uninstall", "shop")...).CombinedOutput(); err == nil || !strings.Contains(string(out), "not found") {
		t.Errorf("helm uninstall says: %v\n%s", err, out)
	}
	if after := contents(); after != before {
		t.Errorf("the objects were:\n%s\nThey are:\n%s", before, after)
	}
	testenv.EventuallyWithin(t, patience, func() error {
		if len(n.readyPodsOf(t, webDigest)) != 2 || len(n.livePods(t, "shop")) != 3 {
			return errors.New("the web pods have not been replaced by two on the digest")
		}
		return nil
	})
	if after := n.readyPodsOf(t, workerDigest); len(worker) != 1 || !slices.Equal(worker, after) {
		t.Errorf("the worker's pods were %v, and are %v", worker, after)
	}
	if seen := n.run(t, "kubectl", "exec", "--namespace", "shop", "deployment/web", "--", "sh", "-c", "echo $REGION $(cat /config/greeting)"); seen != "eu1 moin" {
		t.Errorf("a new pod sees %q", seen)
	}
}

// readyPodsOf returns the shop's ready pods that run an image, and have never been restarted.
func (n *node) readyPodsOf(t *testing.T, image string) (uids []types.UID) {
	t.Helper()
	for _, pod := range n.livePods(t, "shop") {
		if imageOf(&pod) == image && isReady(&pod) && containerOf(&pod).RestartCount == 0 {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}
