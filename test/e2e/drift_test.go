package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const ownDeployment doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: cluster-version-operator, namespace: openshift-cluster-version}}"

func TestDrift(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})

	w.scenario(t, "is repaired and explained", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.event(t, "DriftRepaired", `configmap "sample-platform/dashboard": it was deleted`)
		w.patch(t, dnsOperator, "{spec: {replicas: 3}}", "scale")
		w.await(t, dnsOperator, ".spec.replicas", "1")
		w.event(t, `deployment "sample-platform/dns-operator": spec.replicas was changed by "someone"`)
		w.patch(t, dnsOperator, "{spec: {template: {spec: {serviceAccountName: database-operator}}}}")
		w.await(t, dnsOperator, ".spec.template.spec.serviceAccountName", "")
		w.patch(t, releaseNote, "{metadata: {labels: null}, data: {version: x, extra: kept}}")
		w.await(t, releaseNote, ".data", `{"extra":"kept","version":"1.0.0"}`)
		w.expect(t, releaseNote, ".metadata.labels", `{"cvo.openshift.io/managed":"true"}`)
		w.remove(t, settingsMap)
		w.await(t, settingsMap, ".data.logLevel", "info")
		inventory := doc("{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-inventory-0, namespace: openshift-cluster-version}}")
		w.remove(t, inventory)
		w.await(t, inventory, ".data.format", "1")
	})

	w.scenario(t, "is left in the operator's own Deployment", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.patch(t, ownDeployment, "[{op: replace, path: /spec/replicas, value: 0}, {op: replace, path: "+appPath+"/image, value: mended}]")
		w.repairs(t)
		testenv.Consistently(t, 300*time.Millisecond, func() error { return w.is(t, ownDeployment, app+".image", "mended") })
		w.moveTo(t, w.Releases[1])
		w.expect(t, ownDeployment, app+".image", w.Releases[1].Image)
		w.expect(t, ownDeployment, ".spec.replicas", "0")
	})

	w.scenario(t, "is left where an override says", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.patch(t, version, "{spec: {overrides: [{group: apps/v1, kind: Deployment, namespace: sample-platform, name: dns-operator, unmanaged: true}]}}")
		w.Condition(t, "Upgradeable", no, `no manifest has this name in the group "apps/v1"`)
		w.patch(t, version, "{spec: {overrides: [{group: apps, kind: Deployment, namespace: sample-platform, name: dns-operator, unmanaged: true}]}}")
		w.Condition(t, "Upgradeable", no, "ClusterVersionOverridesSet", "dns-operator. Remove")
		w.patch(t, dnsOperator, "{spec: {replicas: 3}}")
		w.repairs(t)
		testenv.Consistently(t, 300*time.Millisecond, func() error { return w.is(t, dnsOperator, ".spec.replicas", "3") })
		w.patch(t, version, "{spec: {overrides: null}}")
		w.await(t, dnsOperator, ".spec.replicas", "1")
	})

	w.scenario(t, "by a rival is backed off from", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		mark := w.Plane.Mark()
		ctx, stop := context.WithTimeout(t.Context(), 10*time.Second)
		defer stop()
		configMaps := w.Kube.CoreV1().ConfigMaps(platform)
		watch, err := configMaps.Watch(ctx, metav1.ListOptions{FieldSelector: "metadata.name=release"})
		testenv.Must(t, err)
		for event := range watch.ResultChan() {
			if live, ok := event.Object.(*corev1.ConfigMap); ok && live.Data["version"] != "mine" {
				_, _ = configMaps.Patch(ctx, "release", types.MergePatchType, []byte(`{"data":{"version":"mine"}}`), metav1.PatchOptions{FieldManager: "rival"})
			}
		}
		writes := w.writesTo(t, mark, "release")
		if t.Logf("the rival drew %d writes in 10 s", len(writes)); len(writes) > 10 || len(writes) < 2 {
			t.Errorf("want 2 to 10:\n%s", writes)
		}
		w.Condition(t, failing, yes, "UpdatePayloadResourceConflict", `data.version was changed by "rival"`)
		w.patch(t, releaseNote, "{data: {version: 1.0.0}}")
		w.Condition(t, failing, no)
		testenv.Eventually(t, func() error {
			w.patch(t, releaseNote, "{data: {version: mine}}")
			if c := sandbox.Condition(w.Get(t), failing); c.Status != yes {
				return fmt.Errorf("a new rival is not reported: %v", c)
			}
			return nil
		})
		w.Force(t, w.Releases[1].Image)
		w.Complete(t, w.Releases[1])
		w.expect(t, releaseNote, ".data.version", "1.1.0")
		w.Condition(t, failing, no)
	})

	w.scenario(t, "behind a webhook is retried, and blocks no other repair", func(t *testing.T) {
		var allow atomic.Bool
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(out, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{%s,"allowed":%t,"status":{"message":"not hunter2 again"}}}`,
				regexp.MustCompile(`"uid":"[^"]*"`).Find(body), allow.Load())
		}))
		var up atomic.Bool
		server.Listener = flakyListener{server.Listener, &up}
		server.StartTLS()
		defer server.Close()
		guarded := doc("{apiVersion: v1, kind: Secret, metadata: {name: guarded, labels: {guarded: 'true'}}, stringData: {password: hunter2}}")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_guarded": {guarded}}))
		w.create(t, "someone", webhookDoc("guard", "url: '"+server.URL+"', caBundle: "+encoded(certificateOf(server)), "secrets"))
		secrets := w.Kube.CoreV1().Secrets(platform)
		testenv.Eventually(t, func() error {
			probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "probe", Labels: map[string]string{"guarded": "true"}}}
			if _, err := secrets.Create(t.Context(), probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err == nil {
				return fmt.Errorf("the webhook is not called yet")
			}
			return nil
		})
		w.remove(t, guarded)
		w.Condition(t, failing, yes, `secret "sample-platform/guarded"`, `failed calling webhook "guard.example.com"`)
		w.repairs(t)
		up.Store(true)
		w.Condition(t, failing, yes, `admission webhook "guard.example.com" denied the request: not [hidden] again`)
		allow.Store(true)
		w.Condition(t, failing, no)
		w.expect(t, guarded, ".kind", "Secret")
	})

	w.scenario(t, "with too few permissions is polled for, or reported", func(t *testing.T) {
		role := func(networkVerbs string) string {
			return fmt.Sprintf(`{rules: [{nonResourceURLs: ['*'], verbs: ['*']}, {apiGroups: [policy], resources: ['*'], verbs: [%s]}, {verbs: ['*'], resources: ['*'], apiGroups: ['', apps, batch,
  coordination.k8s.io, networking.k8s.io, rbac.authorization.k8s.io, apiextensions.k8s.io, apiregistration.k8s.io, config.openshift.io,
  operator.openshift.io, cvo.openshift.io, monitoring.coreos.com, sample.example.com]}]}`, networkVerbs)
		}
		limited := doc("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: limited}}")
		w.create(t, "someone", limited)
		w.patch(t, limited, role("get, list"))
		w.create(t, "someone", bindingDoc("limited", "limited", "{kind: User, name: operator}"))
		w.remove(t, bindingDoc(controlplane.OperatorBinding, "", ""))
		w.resume(t, sandbox.OperatorOptions{})
		budget := doc("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: gateway-operator}}")
		w.remove(t, budget)
		w.Condition(t, failing, yes, "UpdatePayloadResourceForbidden", "0000_90_gateway_00_disruption-budget.yaml", `cannot patch resource "poddisruptionbudgets"`)
		w.patch(t, limited, role("get, list, create, patch"))
		w.Condition(t, failing, no)
		w.expect(t, budget, ".kind", "PodDisruptionBudget")
	})
}

// flakyListener drops connections until its server is up.
type flakyListener struct {
	net.Listener
	up *atomic.Bool
}

func (l flakyListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || l.up.Load() {
			return conn, err
		}
		_ = conn.Close()
	}
}
