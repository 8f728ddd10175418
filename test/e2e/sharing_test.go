package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func labelled(d doc, label string) doc {
	return doc(strings.Replace(string(d), "metadata: {", "metadata: {labels: {"+label+"}, ", 1))
}

func guardedHook(expressions string) doc {
	return doc(strings.Replace(string(webhookDoc("hook", "url: 'https://127.0.0.1:1/'", "pods")), "objectSelector:", "namespaceSelector: {matchExpressions: ["+expressions+"]}, objectSelector:", 1))
}

const (
	providerExpression = "[{op: add, path: /webhooks/0/namespaceSelector/matchExpressions/-, value: {key: provider, operator: DoesNotExist}}]"
	expressionKeys     = ".webhooks[0].namespaceSelector.matchExpressions[*].key"

	tlsPlaceholder doc = "{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}}"
	claim          doc = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: grows, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
)

// sharedChanges are like changes, for the fields that others may change too.
func sharedChanges() []change {
	immutable := func(data string) doc {
		return docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, data: {%s}}", data)
	}
	const awkward = `"a\u0085b\u0080c\u007fd\u2028e\ufeff\uffff😀"`
	return []change{{
		name:  "a filled placeholder outlives a change to its Secret",
		first: tlsPlaceholder, edit: "{data: {tls.crt: Y2VydA==, tls.key: a2V5}}", second: labelled(tlsPlaceholder, "new: x"),
		want: map[string]string{".data": `{"tls.crt":"Y2VydA==","tls.key":"a2V5"}`, ".metadata.labels.new": "x"},
	}, {
		name:  "a value that a release blanks is blanked",
		first: configMapDoc("blanked", "", "ours: x, theirs: ''"), edit: "{data: {theirs: filled}}", second: configMapDoc("blanked", "", "ours: '', theirs: ''"),
		want: map[string]string{".data": `{"ours":"","theirs":"filled"}`},
	}, {
		name:  "an account's empty list of pull secrets can be filled",
		first: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: puller}, imagePullSecrets: []}", edit: "{imagePullSecrets: [{name: login}]}",
		want: map[string]string{".imagePullSecrets[*].name": "login"},
	}, {
		name:  "a provider's expression stays, and the last release's goes",
		first: guardedHook("{key: old, operator: Exists}"), edit: providerExpression, second: guardedHook("{key: new, operator: Exists}"),
		want: map[string]string{expressionKeys: "provider new"},
	}, {
		name:  "replicas that a release drops stay",
		first: deploymentDoc("dropped", "replicas: 6,", "", ""), second: deploymentDoc("dropped", "", "", ""),
		want: map[string]string{".spec.replicas": "6"},
	}, {
		name:  "a stopped workload starts when a release drops its replicas",
		first: deploymentDoc("stopped", "replicas: 0,", "", ""), second: deploymentDoc("stopped", "", "", ""),
		want: map[string]string{".spec.replicas": "1"},
	}, {
		name:  "a controller's counter in a saved manifest is the controller's",
		first: doc(strings.Replace(string(deploymentDoc("saved", "", "", "")), "{name: saved}", "{name: saved, annotations: {deployment.kubernetes.io/revision: '1'}}", 1)),
		edit:  "{metadata: {annotations: {deployment.kubernetes.io/revision: '7'}}}",
		want:  map[string]string{`.metadata.annotations.deployment\.kubernetes\.io/revision`: "7"},
	}, {
		name:  "a ConfigMap that someone froze is replaced",
		first: immutable("a: '1'"), edit: "{immutable: true}", second: immutable("a: '2'"), replaced: true,
		want: map[string]string{".data.a": "2"},
	}, {
		name:  "characters that YAML treats specially are stored as given",
		first: configMapDoc("awkward", "", "a: plain"), second: configMapDoc("awkward", "", "a: "+awkward),
		want: map[string]string{".data.a": "a\u0085b\u0080c\u007fd\u2028e\ufeff\uffff😀"},
	}}
}

// stays shows that the operator leaves a change, while it repairs a create-only object, which starts no rivalry.
func (w *world) stays(t *testing.T, d doc, path, want string) {
	t.Helper()
	w.remove(t, settingsMap)
	w.await(t, settingsMap, ".kind", "ConfigMap")
	testenv.Consistently(t, 500*time.Millisecond, func() error { return w.is(t, d, path, want) })
}

func TestSharing(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	w.scenario(t, "across releases", func(t *testing.T) { manifestWins(t, w, sharedChanges()) })

	w.scenario(t, "what others fill or add is not fought over", func(t *testing.T) {
		hook := guardedHook("{key: ours, operator: Exists}")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_shared": {tlsPlaceholder, hook}}))
		w.patch(t, tlsPlaceholder, "{data: {tls.crt: Y2VydA==, tls.key: a2V5}}")
		w.patch(t, hook, providerExpression)
		w.stays(t, tlsPlaceholder, ".data", `{"tls.crt":"Y2VydA==","tls.key":"a2V5"}`)
		w.stays(t, hook, expressionKeys, "ours provider")
		w.patch(t, hook, "[{op: remove, path: /webhooks/0/namespaceSelector/matchExpressions/0}]")
		w.await(t, hook, expressionKeys, "provider ours")
		w.Condition(t, failing, no)
	})

	w.scenario(t, "a scale to zero is undone unless an autoscaler made it", func(t *testing.T) {
		docs := reportedDocs("shop", "registry.example.com/shop:1", "1.1.0")
		shop, operator := docs[0], docs[1]
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_shop": docs}))
		w.patch(t, shop, "{spec: {replicas: 0}}", "scale")
		w.await(t, shop, ".spec.replicas", "1")
		w.patch(t, shop, "{spec: {replicas: 4}}", "scale")
		w.stays(t, shop, ".spec.replicas", "4")

		autoscaler := doc("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: keda-hpa-shop}, spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}}")
		w.create(t, "keda", autoscaler)
		w.patch(t, shop, "{spec: {replicas: 0}}", "scale")
		w.patch(t, ownDeployment, "{spec: {replicas: 0}}", "scale")
		w.stays(t, shop, ".spec.replicas", "0")
		w.moveTo(t, w.variant(t, "1.1.1", map[string][]doc{"40_shop": reportedDocs("shop", "registry.example.com/shop:2", "1.1.1")}))
		w.expect(t, shop, ".spec.replicas", "0")
		w.expect(t, ownDeployment, ".spec.replicas", "0")
		w.expect(t, operator, ".status.conditions[*].status", "True False False")
		contains(t, w.field(t, operator, ".status.conditions[1].message"), "no pod runs its template")
		w.remove(t, autoscaler)
		w.await(t, shop, ".spec.replicas", "1")
	})

	w.scenario(t, "of an administrator's fields only those at fault go", func(t *testing.T) {
		crd := doc(strings.Replace(string(crdDoc("Ruled", "", "v1")), "spec: {type: object, properties: {size: {type: integer}}}", `spec: {type: object,
  x-kubernetes-validations: [{rule: "self.size < 2 || !has(self.tuning) || !has(self.tuning.small)", message: small needs size 1}, {rule: "self.size < 3 || has(self.large)", message: size 3 needs large},
    {rule: has(self.cert) == has(self.key)}],
  properties: {size: {type: integer}, large: {type: boolean}, cert: {type: string}, key: {type: string}, tuning: {type: object, required: [cache], properties: {small: {type: boolean}, cache: {type: integer}}}}}`, 1))
		sized := func(size int) map[string][]doc {
			return map[string][]doc{"40_ruled": {crd, customDoc("Ruled", "v1", fmt.Sprint("size: ", size))}}
		}
		thing := customDoc("Ruled", "v1", "")
		w.moveTo(t, w.variant(t, "1.1.0", sized(1)))
		w.patch(t, thing, "{spec: {cert: a, key: b, tuning: {small: true, cache: 5}}}")
		w.moveTo(t, w.variant(t, "1.1.1", sized(2)))
		const kept = `{"cert":"a","key":"b","size":2,"tuning":{"cache":5}}`
		w.expect(t, thing, ".spec", kept)
		w.event(t, "FieldsCleared", `ruled "sample-platform/thing"`, ": spec.tuning.small")
		w.Force(t, w.variant(t, "1.1.1", sized(3)).Image)
		w.Condition(t, failing, yes, `ruled "sample-platform/thing"`, "size 3 needs large")
		w.expect(t, thing, ".spec", kept)
	})

	w.scenario(t, "a volume that has grown blocks no update", func(t *testing.T) {
		class := doc("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: grows}, provisioner: example.com/none, allowVolumeExpansion: true}")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_volume": {class, claim}}))
		w.patch(t, claim, "{status: {phase: Bound, capacity: {storage: 2Gi}}}", "status")
		w.patch(t, claim, "{spec: {resources: {requests: {storage: 2Gi}}}}")
		w.Condition(t, cvstatus.FieldsNotApplied, yes, `persistentvolumeclaim "sample-platform/data": spec.resources.requests.storage`)
		next := w.variant(t, "1.1.1", map[string][]doc{"40_volume": {class, labelled(claim, "new: x")}})
		contains(t, planText(t, w.planned(t, next.Image, "--force")), "does not store spec.resources.requests.storage", "0 would fail")
		w.moveTo(t, next)
		w.expect(t, claim, ".metadata.labels.new", "x")
		w.expect(t, claim, ".spec.resources.requests.storage", "2Gi")
		w.Condition(t, failing, no)
	})

	w.scenario(t, "the copy of a binding that no release enforces is removed", func(t *testing.T) {
		twins := []doc{
			bindingDoc(apply.TwinName("dropped"), "view", ""),
			docf("{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %s}, roleRef: {kind: ClusterRole, name: view}}", apply.TwinName("dropped")),
		}
		for _, twin := range twins {
			w.create(t, names.FieldManager, labelled(twin, "cvo.openshift.io/managed: 'true'"))
		}
		w.moveTo(t, w.Releases[1])
		for _, twin := range twins {
			w.await(t, twin, ".kind", gone)
		}
	})
}
