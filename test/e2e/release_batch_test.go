package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const batchReleaseFile = `apiVersion: cvo.openshift.io/v1
kind: Release
version: %s
components:
- name: kueue
  operands:
  - {name: kueue, version: %s, container: manager}
- name: appwrapper
  operands:
  - {name: appwrapper, version: %s, container: manager}
`

// reportedState describes a ClusterOperator by its versions and its true conditions.
func reportedState(co *configv1.ClusterOperator) string {
	var parts []string
	for _, v := range co.Status.Versions {
		parts = append(parts, v.Name+"="+v.Version)
	}
	for _, name := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorProgressing, configv1.OperatorDegraded} {
		for _, c := range co.Status.Conditions {
			if c.Type == name && c.Status == configv1.ConditionTrue {
				parts = append(parts, string(name))
			}
		}
	}
	return strings.Join(parts, " ")
}

// awaitReported waits until a ClusterOperator is in a state, with each of texts in its conditions.
func awaitReported(t *testing.T, c *sandboxtest.Cluster, name, want string, texts ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		co, err := c.Config.ConfigV1().ClusterOperators().Get(t.Context(), name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		ok := reportedState(co) == want
		for _, text := range texts {
			ok = ok && strings.Contains(fmt.Sprint(co.Status.Conditions), text)
		}
		if !ok {
			return fmt.Errorf("%s is %q with %v, want %q with %q", name, reportedState(co), co.Status.Conditions, want, texts)
		}
		return nil
	})
}

func TestKueueAndAppWrapperAsOneRelease(t *testing.T) {
	t.Parallel()
	var dirs []string
	for _, v := range [][3]string{{"1.0.0", "0.10.1", "1.0.0"}, {"1.1.0", "0.11.0", "1.1.1"}} {
		sources := projectSources(t, "batch-"+v[0], "kueue", "appwrapper")
		dirs = append(dirs, buildRelease(t, sources, fmt.Sprintf(batchReleaseFile, v[0], v[1], v[2])))
	}
	c := sandboxtest.Installed(t, sandbox.Options{Releases: dirs})
	const kueue, appwrapper = "kueue-controller-manager", "appwrapper-controller-manager"
	const oldKueue, oldAppWrapper = "operator=1.0.0 kueue=0.10.1", "operator=1.0.0 appwrapper=1.0.0"
	setStatus := func(namespace, name, status string) {
		t.Helper()
		d, err := c.Kube.AppsV1().Deployments(namespace).Get(t.Context(), name, metav1.GetOptions{})
		testenv.Must(t, err)
		patch := fmt.Sprintf(`{"status": {"observedGeneration": %d, %s}}`, d.Generation, status)
		_, err = c.Kube.AppsV1().Deployments(namespace).Patch(t.Context(), name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, "status")
		testenv.Must(t, err)
	}
	const ready = `"replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1, "conditions": null`
	awaitReported(t, c, "kueue", oldKueue+" Available")
	awaitReported(t, c, "appwrapper", oldAppWrapper+" Available")
	if out := c.OC(t, "get", "clusteroperators", "-o", "name"); len(strings.Fields(out)) != 2 {
		t.Errorf("want one ClusterOperator for each component, got %s", out)
	}

	t.Log("Kueue's rollout hangs, with its old pod still serving.")
	c.Behave(t, standin.Workload("Deployment", kueue), standin.Manual)
	updating := c.Plane.Mark()
	c.Force(t, c.Releases[1].Image)
	awaitReported(t, c, "kueue", oldKueue+" Available Progressing")
	c.Condition(t, configv1.OperatorProgressing, configv1.ConditionTrue, "kueue is at 0.10.1, wants 0.11.0")
	setStatus("kueue-system", kueue, `"replicas": 2, "updatedReplicas": 1`)
	pods := c.Kube.CoreV1().Pods("kueue-system")
	for name, status := range map[string]corev1.PodStatus{
		"old": {Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		"new": {ContainerStatuses: []corev1.ContainerStatus{{Name: "manager", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}}}},
	} {
		pod, err := pods.Create(t.Context(), &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"control-plane": "controller-manager"}},
			Spec:       corev1.PodSpec{ServiceAccountName: kueue, Containers: []corev1.Container{{Name: "manager", Image: "kueue"}}},
		}, metav1.CreateOptions{})
		testenv.Must(t, err)
		pod.Status = status
		_, err = pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{})
		testenv.Must(t, err)
	}
	awaitReported(t, c, "kueue", oldKueue+" Available Progressing", "1 of 2 pods are still old", "keeps crashing")
	var listed struct{ Items []operand.Row }
	testenv.Must(t, json.Unmarshal([]byte(c.CVO(t, "operands", "kueue", "-o", "json")), &listed))
	if len(listed.Items) != 2 || listed.Items[1].Version != "0.10.1" || listed.Items[1].WantedVersion != "0.11.0" || !listed.Items[1].Behind ||
		!strings.Contains(listed.Items[1].Image, "@sha256:7e61e8b1") || !strings.Contains(listed.Items[1].WantedImage, "@sha256:cab916b0") {
		t.Errorf("operands: %+v", listed.Items)
	}

	t.Log("A restart changes nothing, and AppWrapper's health stays live although the update has not reached it.")
	testenv.Must(t, c.KillOperator(t.Context()))
	c.Start(t, sandbox.OperatorOptions{Release: c.Releases[1]})
	setStatus("appwrapper-system", appwrapper, `"readyReplicas": 0, "availableReplicas": 0`)
	awaitReported(t, c, "appwrapper", oldAppWrapper+" Progressing", "too few available pods")
	setStatus("appwrapper-system", appwrapper, ready)
	awaitReported(t, c, "appwrapper", oldAppWrapper+" Available")
	setStatus("kueue-system", kueue, `"conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]`)
	awaitReported(t, c, "kueue", oldKueue+" Available Progressing Degraded", "past its deadline", "keeps crashing")
	if early := c.Audit(t, updating).By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool {
		return strings.Contains(r.URI, "appwrapper") && r.Subresource != "status"
	}); len(early) > 0 {
		t.Errorf("AppWrapper was touched before Kueue had rolled out:\n%s", early)
	}

	t.Log("Kueue rolls out, and the update finishes.")
	testenv.Must(t, pods.DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	setStatus("kueue-system", kueue, ready)
	c.Complete(t, c.Releases[1])
	kueueOrphans(t, c)
	awaitReported(t, c, "kueue", "operator=1.1.0 kueue=0.11.0 Available")
	awaitReported(t, c, "appwrapper", "operator=1.1.0 appwrapper=1.1.1 Available")
	if table := strings.Join(strings.Fields(c.CVO(t, "operands")), " "); !strings.Contains(table, "appwrapper appwrapper 1.1.1 1.1.1 Current registry.example.com/") {
		t.Errorf("operands: %s", table)
	}
	if names := c.OC(t, "get", "-n", "kueue-system", "deployment", kueue, "-o", "jsonpath={.spec.template.spec.containers[*].name}"); names != "manager" {
		t.Errorf("Kueue's containers are %q, want the kube-rbac-proxy sidecar gone", names)
	}
	// The field is new in AppWrapper 1.1, and the request passes through both projects' webhooks.
	wrapper := filepath.Join(t.TempDir(), "wrapper.yaml")
	testenv.Must(t, os.WriteFile(wrapper, []byte(`{apiVersion: workload.codeflare.dev/v1beta2, kind: AppWrapper, metadata: {name: a, namespace: default},
  spec: {components: [{template: {apiVersion: v1, kind: Pod}, podSetInfos: [{schedulingGates: [{name: wait}]}]}]}}`), 0o644))
	if gates := c.OC(t, "create", "-f", wrapper, "--validate=false", "-o", "jsonpath={..schedulingGates[0].name}"); gates != "wait" {
		t.Errorf("the new schema is not served: %q", gates)
	}
	for _, r := range c.Audit(t, controlplane.Mark{}).Writes() {
		var co configv1.ClusterOperator
		if r.Resource != "clusteroperators" {
			continue
		}
		if r.User != controlplane.Operator {
			t.Errorf("someone else wrote a ClusterOperator: %s", r)
		}
		if json.Unmarshal(r.Reply, &co) == nil && len(co.Status.Versions) > 0 && co.Status.Versions[0].Version == "1.1.0" && strings.Contains(reportedState(&co), "Progressing") {
			t.Errorf("operator moved before the rollout had ended: %s", reportedState(&co))
		}
	}

	t.Log("A forged version and a deleted ClusterOperator are put right, and an administrator's condition stays.")
	c.OC(t, "patch", "clusteroperator", "kueue", "--subresource=status", "--type=json", "-p", `[{"op": "replace", "path": "/status/versions/1/version", "value": "9.9.9"},
		{"op": "add", "path": "/status/conditions/-", "value": {"type": "Upgradeable", "status": "False", "reason": "Frozen", "lastTransitionTime": "2026-01-01T00:00:00Z"}}]`)
	c.OC(t, "delete", "clusteroperator", "appwrapper", "--wait=false")
	awaitReported(t, c, "kueue", "operator=1.1.0 kueue=0.11.0 Available", "Frozen")
	awaitReported(t, c, "appwrapper", "operator=1.1.0 appwrapper=1.1.1 Available")

	t.Log("With nothing to tell, a new process writes no ClusterOperator.")
	testenv.Must(t, c.StopOperator())
	idle := c.Plane.Mark()
	c.Start(t, sandbox.OperatorOptions{Release: c.Releases[1]})
	c.Leading(t)
	testenv.Consistently(t, 2*time.Second, func() error {
		if writes := c.Audit(t, idle).Writes().Where(func(r controlplane.Request) bool { return r.Resource == "clusteroperators" }); len(writes) > 0 {
			return fmt.Errorf("%s", writes)
		}
		return nil
	})

	t.Log("An image that no release knows is reported as its pull spec.")
	c.OC(t, "patch", "clusterversion", "version", "--type=merge", "-p",
		`{"spec": {"overrides": [{"group": "apps", "kind": "Deployment", "namespace": "appwrapper-system", "name": "`+appwrapper+`", "unmanaged": true}]}}`)
	c.Condition(t, configv1.OperatorUpgradeable, configv1.ConditionFalse, "override")
	c.OC(t, "set", "image", "-n", "appwrapper-system", "deployment/"+appwrapper, "manager=example.com/hotfix:1")
	awaitReported(t, c, "appwrapper", "operator=1.1.0 appwrapper=example.com/hotfix:1 Available Progressing", "wants 1.1.1")
}
