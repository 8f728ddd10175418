package desiredstate

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	deployment = "apiVersion: apps/v1, kind: Deployment"
	secret     = "apiVersion: v1, kind: Secret"
	configMap  = "apiVersion: v1, kind: ConfigMap"
	operator   = "apiVersion: config.openshift.io/v1, kind: ClusterOperator"

	proxied = "name: a, annotations: {config.openshift.io/inject-proxy: app}"
	withTLS = "name: a, annotations: {config.openshift.io/inject-tls: 'true'}"
	own     = "name: " + names.Operator + ", namespace: " + names.Namespace
	config  = "apiVersion: config.openshift.io/v1, kind: GenericControllerConfig"
)

var everything = Inputs{
	Owner: Owner{Name: "version", UID: "u"}, Proxy: configv1.ProxyStatus{HTTPProxy: "p"},
	TLS: TLS{MinVersion: "v", Ciphers: "a,b"}, APIServerURL: "https://api",
}

func manifest(t testing.TB, kind, metadata, fields string) *payload.Manifest {
	return testenv.Manifest(t, fmt.Sprintf("{%s, metadata: {%s}, %s}", kind, cmp.Or(metadata, "name: a"), fields))
}

func pod(fields string) string { return "spec: {template: {spec: {" + fields + "}}}" }

func TestObject(t *testing.T) {
	const webhooks = "apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration"
	for name, c := range map[string]struct{ kind, metadata, given, want string }{
		"status and nulls go":          {configMap, "", "status: {a: b}, immutable: null, data: {a: null}", "data: {a: ''}"},
		"a custom resource's null":     {"apiVersion: example.com/v1, kind: Thing", "", "spec: {a: null}", "spec: {a: null}"},
		"stringData":                   {secret, "", "data: {a: eA==, b: eA==}, stringData: {b: z}", "data: {a: eA==, b: eg==}"},
		"aggregated rules":             {"apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole", "", "aggregationRule: {}, rules: []", "aggregationRule: {}"},
		"empty bundles":                {webhooks, "", "webhooks: [{clientConfig: {caBundle: Cg==}}, {clientConfig: {caBundle: eA==}}]", "webhooks: [{clientConfig: {}}, {clientConfig: {caBundle: eA==}}]"},
		"an APIService's bundle":       {"apiVersion: apiregistration.k8s.io/v1, kind: APIService", "", "spec: {caBundle: ''}", "spec: {}"},
		"a ClusterOperator":            {operator, "", "status: {versions: [{name: operator, version: '1'}]}", "spec: {}"},
		"both names of the account":    {deployment, "", pod("serviceAccount: s"), pod("serviceAccount: s, serviceAccountName: s")},
		"host ports":                   {deployment, "", pod("hostNetwork: true, containers: [{ports: [{containerPort: 1}]}]"), pod("hostNetwork: true, containers: [{ports: [{containerPort: 1, hostPort: 1}]}]")},
		"the proxy":                    {deployment, proxied, pod("containers: [{name: app}, {name: b}]"), pod("containers: [{name: app, env: [{name: HTTP_PROXY, value: p}, {name: HTTPS_PROXY}, {name: NO_PROXY}]}, {name: b}]")},
		"no proxy for a StatefulSet":   {"apiVersion: apps/v1, kind: StatefulSet", proxied, pod("containers: [{name: app}]"), pod("containers: [{name: app}]")},
		"TLS leaves other files alone": {configMap, withTLS, "data: {a: '{kind: Other}', b: '{'}", "data: {a: '{kind: Other}', b: '{'}"},
		"TLS": {configMap, withTLS, "data: {a: '{" + config + "}'}",
			`data: {a: "apiVersion: config.openshift.io/v1\nkind: GenericControllerConfig\nservingInfo:\n  cipherSuites:\n  - a\n  - b\n  minTLSVersion: v\n"}`},
		"the API server's address": {deployment, own, pod("containers: [{name: " + names.Operator + ", env: [{name: KUBERNETES_SERVICE_HOST, valueFrom: {}}]}]"),
			pod("containers: [{name: " + names.Operator + ", env: [{name: KUBERNETES_SERVICE_HOST, value: api}, {name: KUBERNETES_SERVICE_PORT, value: '443'}]}]")},
	} {
		got, err := Object(manifest(t, c.kind, c.metadata, c.given), everything)
		testenv.Must(t, err)
		if got.GetLabels()[names.ManagedLabel] != "true" || metav1.GetControllerOf(got) == nil {
			t.Errorf("%s: it lacks our label or its owner", name)
		}
		delete(got.Object, "metadata")
		if want := testenv.Object(t, "{"+c.kind+", "+c.want+"}"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestWhatCannotBeBuilt(t *testing.T) {
	in := everything
	in.APIServerURL = "no-host"
	for want, m := range map[string]*payload.Manifest{
		`data["a"] is not base64`:     manifest(t, secret, "", "data: {a: 'hunter2!'}"),
		`stringData["a"] is not text`: manifest(t, secret, "", "stringData: {a: [hunter2]}"),
		"data is not a map":           manifest(t, secret, "", "data: hunter2"),
		`names container "app"`:       manifest(t, deployment, proxied, pod("containers: [{name: b}]")),
		"servingInfo is not a map":    manifest(t, configMap, withTLS, "data: {a: '{"+config+", servingInfo: 1}'}"),
		"is not a URL with a host":    manifest(t, deployment, own, pod("containers: [{name: "+names.Operator+"}]")),
	} {
		if _, err := Object(m, in); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheStoredDigestStaysTheSame(t *testing.T) {
	if got := Digest(manifest(t, deployment, proxied, pod("containers: [{name: app}]")), everything); got != "f0e7c9d01d1f4d5d93bb0b06" {
		t.Errorf("the digest is %s", got)
	}
}

func TestTheDigestChangesExactlyWhenTheObjectDoes(t *testing.T) {
	containers := pod("containers: [{name: app}, {name: " + names.Operator + "}]")
	manifests := []*payload.Manifest{
		manifest(t, deployment, "", containers), manifest(t, deployment, proxied, containers), manifest(t, deployment, own, containers),
		manifest(t, configMap, withTLS, "data: {a: '{"+config+"}'}"),
		manifest(t, operator, "", "status: {versions: [{name: operator, version: '1'}]}"), manifest(t, operator, "", "status: {versions: [{name: operator, version: '2'}]}"),
	}
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.IntRange(0, len(manifests)-1).Draw(t, "manifest")
		build := func(m *payload.Manifest) (string, *unstructured.Unstructured) {
			value := func(name string) string {
				return rapid.SampledFrom([]string{"", "https://a", "https://b"}).Draw(t, name)
			}
			in := Inputs{Owner: Owner{UID: types.UID(value("owner"))}, Proxy: configv1.ProxyStatus{NoProxy: value("proxy")}, TLS: TLS{MinVersion: value("TLS")}, APIServerURL: value("API")}
			object, err := Object(m, in)
			if err != nil {
				t.Fatal(err)
			}
			return Digest(m, in), object
		}
		digestA, a := build(manifests[first])
		digestB, b := build(manifests[rapid.IntRange(first, min(first+1, len(manifests)-1)).Draw(t, "other manifest")])
		if (digestA == digestB) != reflect.DeepEqual(a, b) {
			t.Fatalf("%s is %v\n%s is %v", digestA, a, digestB, b)
		}
	})
}

func TestTLSFor(t *testing.T) {
	custom := &configv1.CustomTLSProfile{TLSProfileSpec: configv1.TLSProfileSpec{MinTLSVersion: configv1.VersionTLS11}}
	for profile, want := range map[*configv1.TLSSecurityProfile]string{
		nil: "VersionTLS12", {Type: "Unknown"}: "VersionTLS12", {Type: configv1.TLSProfileCustomType}: "VersionTLS12",
		{Type: configv1.TLSProfileModernType}: "VersionTLS13", {Type: configv1.TLSProfileCustomType, Custom: custom}: "VersionTLS11",
	} {
		if got := TLSFor(profile).MinVersion; got != want {
			t.Errorf("%+v gives %s, want %s", profile, got, want)
		}
	}
}
