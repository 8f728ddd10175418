package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// configure serves a kind of config.openshift.io, and creates its object "cluster".
func (w *world) configure(t *testing.T, kind, plural, fields string) doc {
	t.Helper()
	testenv.Must(t, w.CreateCRDs(t.Context(), sandbox.OpenCRD(configv1.GroupName, kind, plural, apiextensionsv1.ClusterScoped)))
	object := docf("{apiVersion: config.openshift.io/v1, kind: %s, metadata: {name: cluster}, %s}", kind, fields)
	w.create(t, "someone", object)
	return object
}

func TestChangingAPIs(t *testing.T) {
	t.Parallel()
	// Without ratcheting, a stored value that a narrower schema lacks blocks every later write.
	w := installedWorld(t, sandbox.Options{APIServerFlags: []string{"--emulated-version=1.32", "--feature-gates=CRDValidationRatcheting=false"}})

	w.scenario(t, "OpenShift's APIs are noticed when they appear", func(t *testing.T) {
		proxied := doc(strings.Replace(string(deploymentDoc("proxied", "", "", "")), "metadata: {", "metadata: {annotations: {config.openshift.io/inject-proxy: app}, ", 1))
		secured := configMapDoc("secured", "config.openshift.io/inject-tls: 'true'", `config: '{"apiVersion":"operator.openshift.io/v1alpha1","kind":"GenericOperatorConfig"}'`)
		preview := configMapDoc("preview", "release.openshift.io/feature-set: TechPreviewNoUpgrade", "")
		gated := configMapDoc("gated", "release.openshift.io/feature-gate: Shiny", "")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_inputs": {proxied, secured, preview, gated}}))
		contains(t, w.field(t, secured, ".data.config"), "VersionTLS12")
		w.expect(t, preview, ".kind", gone)

		proxy := w.configure(t, "Proxy", "proxies", "status: {httpsProxy: 'http://127.0.0.1:1', noProxy: inside}")
		w.await(t, proxied, app+".env[*].name", "HTTP_PROXY HTTPS_PROXY NO_PROXY")
		w.remove(t, proxy)
		w.await(t, proxied, app+".env", "")
		w.configure(t, "APIServer", "apiservers", "spec: {tlsSecurityProfile: {type: Modern}}")
		w.await(t, secured, ".data.config", "apiVersion: operator.openshift.io/v1alpha1\nkind: GenericOperatorConfig\nservingInfo:\n  cipherSuites:\n"+
			"  - TLS_AES_128_GCM_SHA256\n  - TLS_AES_256_GCM_SHA384\n  - TLS_CHACHA20_POLY1305_SHA256\n  minTLSVersion: VersionTLS13\n")
		w.configure(t, "Infrastructure", "infrastructures", "status: {apiServerInternalURI: 'https://127.0.0.9:6443'}")
		w.await(t, ownDeployment, app+`.env[?(@.name=="KUBERNETES_SERVICE_HOST")].value`, "127.0.0.9")
		w.await(t, dashboard, ".metadata.ownerReferences[0].kind", "ClusterVersion")
		gate := w.configure(t, "FeatureGate", "featuregates", "status: {featureGates: [{version: 1.1.0, enabled: [{name: Shiny}]}]}")
		w.await(t, gated, ".kind", "ConfigMap")
		w.patch(t, gate, "{spec: {featureSet: TechPreviewNoUpgrade}}")
		w.await(t, preview, ".kind", "ConfigMap")
	})

	w.scenario(t, "a CRD changes its version, and is deleted", func(t *testing.T) {
		crd, thing := crdDoc("Widget", "", "v1"), customDoc("Widget", "v1", "size: 2, stray: x")
		w.moveTo(t, w.variant(t, "1.0.0", map[string][]doc{"40_widget": {crdDoc("Widget", "", "v1alpha1"), customDoc("Widget", "v1alpha1", "size: 1")}}))
		w.patch(t, customDoc("Widget", "v1alpha1", ""), "{metadata: {labels: {by: someone}}}")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_widget": {crdDoc("Widget", "", "v1alpha1", "v1"), customDoc("Widget", "v1alpha1", "size: 3")}}))

		last := w.variant(t, "1.1.1", map[string][]doc{"40_widget": {crd, thing}})
		testenv.Must(t, w.Updates.Sign(last.Image))
		testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Image: last.Image}))
		w.Condition(t, accepted, no, "PreconditionChecks", "widgets.test.example.com", "drops version v1alpha1")
		testenv.Consistently(t, 300*time.Millisecond, func() error {
			// The object is rewritten in the storage version, once the server has switched to that.
			w.patch(t, customDoc("Widget", "v1alpha1", ""), fmt.Sprintf("{metadata: {labels: {rewritten: '%d'}}}", time.Now().UnixNano()))
			return w.is(t, releaseNote, ".data.version", "1.1.0")
		})
		w.patch(t, crd, "{status: {storedVersions: [v1]}}", "status")
		w.Complete(t, last)
		w.expect(t, thing, ".spec", `{"size":2}`)

		uid := w.field(t, thing, ".metadata.uid")
		w.remove(t, crd)
		w.event(t, "DriftRepaired", "widgets.test.example.com")
		w.await(t, thing, ".spec.size", "2")
		if w.field(t, thing, ".metadata.uid") == uid {
			t.Error("the object outlived its CRD")
		}
		w.patch(t, thing, "{spec: {size: 9}}")
		w.await(t, thing, ".spec.size", "2")
	})

	w.scenario(t, "a field is written as soon as its CRD has it", func(t *testing.T) {
		with := func(kind, field string) doc {
			return doc(strings.Replace(string(crdDoc(kind, "", "v1")), "size: {", field+": {type: string}, size: {", 1))
		}
		theirs, early := crdDoc("Theirs", "", "v1"), customDoc("Theirs", "v1", "size: 1, colour: red")
		w.create(t, "someone", theirs)
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_a": {crdDoc("Gadget", "", "v1"), customDoc("Gadget", "v1", "size: 1"), early}}))
		w.expect(t, early, ".spec", `{"size":1}`)
		w.patch(t, theirs, string(with("Theirs", "colour")))
		w.await(t, early, ".spec.colour", "red")

		next := customDoc("Gadget", "v1", "size: 1, shape: round")
		w.moveTo(t, w.variant(t, "1.1.1", map[string][]doc{"40_a": {with("Gadget", "shape"), next}}))
		w.await(t, next, ".spec.shape", "round")
	})

	w.scenario(t, "a dead aggregated API fails only its own objects", func(t *testing.T) {
		dead := doc(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.test.example.com},
  spec: {group: test.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: default, name: nothing}}}`)
		r := w.variant(t, "1.1.0", map[string][]doc{"95_dead": {doc("{apiVersion: test.example.com/v1, kind: Remote, metadata: {name: a, annotations: {release.openshift.io/delete: 'true'}}}")}})
		w.create(t, "someone", dead)
		w.await(t, dead, ".status.conditions[0].status", "False")
		w.Start(t, sandbox.OperatorOptions{Release: r})
		w.Condition(t, failing, yes, "UpdatePayloadClusterDown", `remote "sample-platform/a"`)
		w.expect(t, dashboard, ".data.title", "Sample platform 1.1.0")
		w.remove(t, dead)
		w.Complete(t, r)
	})

	w.scenario(t, "status keeps within a narrower schema", func(t *testing.T) {
		crd := doc("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusterversions.config.openshift.io}}")
		w.patch(t, version, "{spec: {overrides: [{group: apiextensions.k8s.io, kind: CustomResourceDefinition, namespace: '', name: clusterversions.config.openshift.io, unmanaged: true}]}}")
		const lists = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/capabilities/properties/"
		w.patch(t, crd, "[{op: replace, path: "+lists+"knownCapabilities/items/enum, value: [Console]}, {op: replace, path: "+lists+"enabledCapabilities/items/enum, value: [Console]}]")
		w.moveTo(t, w.Releases[1])
		w.expect(t, version, ".status.capabilities.knownCapabilities[*]", "Console")
	})

	w.scenario(t, "capabilities are left out, carried over and never turned off", func(t *testing.T) {
		console := doc("{apiVersion: apps/v1, kind: Deployment, metadata: {name: console-operator}}")
		w.patch(t, version, "{spec: {capabilities: {baselineCapabilitySet: None}}}")
		w.patch(t, version, "{status: {capabilities: {enabledCapabilities: [Build]}}}", "status")
		w.remove(t, console)
		moved := func(annotation string) map[string][]doc {
			return map[string][]doc{"40_moved": {configMapDoc("moved", annotation, "")}}
		}
		first, second := w.variant(t, "1.1.0", moved("")), w.variant(t, "1.1.1", moved("capability.openshift.io/name: Console"))
		// The sample's Console objects are in the inventory, as a cluster that never had them would not have.
		w.remove(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-inventory-0, namespace: openshift-cluster-version}}")
		w.moveTo(t, first)
		w.expect(t, console, ".kind", gone)
		w.Condition(t, "ImplicitlyEnabledCapabilities", yes, "could not be disabled: Build")
		w.moveTo(t, second)
		w.expect(t, console, ".kind", "Deployment")
		if enabled := w.Get(t).Status.Capabilities.EnabledCapabilities; !slices.Equal(enabled, []configv1.ClusterVersionCapability{"Build", "Console"}) {
			t.Errorf("enabled are %v", enabled)
		}
		testenv.Must(t, check.History(w.Get(t), w.Releases[0], first, second))
	})
}
