package kube

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := New(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// discovery serves a few API groups, of which dead.example.com is down, and counts the requests.
func discovery(t *testing.T) (*Client, *atomic.Int32) {
	documents := map[string]string{
		"/api/v1": `{"resources": [{"name": "namespaces/status", "kind": "Namespace"}, {"name": "namespaces", "kind": "Namespace"}]}`,
		"/apis/apps/v1": `{"resources": [{"name": "deployments", "kind": "Deployment", "namespaced": true},
			{"name": "deployments/scale", "kind": "Scale"}, {"name": "daemonsets", "kind": "DaemonSet", "namespaced": true}]}`,
		"/apis/apps":                   `{"versions": [{"version": "v2"}, {"version": "v1"}]}`,
		"/apis/garbled.example.com/v1": `<html>`,
	}
	var requests atomic.Int32
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if document, found := documents[r.URL.Path]; found {
			_, _ = io.WriteString(w, document)
		} else if strings.Contains(r.URL.Path, "dead") {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			http.NotFound(w, r)
		}
	}), &requests
}

func TestDiscovery(t *testing.T) {
	client, _ := discovery(t)
	describe := func(r Resource, err error) string {
		switch {
		case meta.IsNoMatchError(err):
			return "not served"
		case err != nil:
			return "error"
		}
		return fmt.Sprintf("%s/%s namespaced=%t scalable=%t", r.Version, r.Resource, r.Namespaced, r.Scalable)
	}
	const deployments = "v1/deployments namespaced=true scalable=true"
	for _, c := range []struct{ apiVersion, kind, exact, anyVersion string }{
		{"dead.example.com/v1", "Thing", "error", ""},
		{"garbled.example.com/v1", "Thing", "error", ""},
		{"v1", "Namespace", "v1/namespaces namespaced=false scalable=false", ""},
		{"v1", "Thing", "not served", ""},
		{"apps/v1", "Deployment", deployments, ""},
		{"apps/v1", "DaemonSet", "v1/daemonsets namespaced=true scalable=false", ""},
		{"apps/v1", "Scale", "not served", ""},
		{"apps/v1beta1", "Deployment", "not served", deployments},
		{"example.com/v1", "Thing", "not served", ""},
	} {
		gvk := schema.FromAPIVersionAndKind(c.apiVersion, c.kind)
		if got := describe(client.Resource(t.Context(), gvk)); got != c.exact {
			t.Errorf("%s is %s, want %s", gvk, got, c.exact)
		}
		if got, want := describe(client.AnyVersion(t.Context(), gvk)), cmp.Or(c.anyVersion, c.exact); got != want {
			t.Errorf("%s in any version is %s, want %s", gvk, got, want)
		}
	}
}

func TestAKindIsAskedAboutOnceUntilItIsForgotten(t *testing.T) {
	client, requests := discovery(t)
	gvk := schema.FromAPIVersionAndKind("apps/v1", "Deployment")
	expect := func(want int32) {
		t.Helper()
		clear(client.asked) // As if missLifetime had passed.
		if _, err := client.Resource(t.Context(), gvk); err != nil || requests.Load() != want {
			t.Fatalf("%d requests, want %d: %v", requests.Load(), want, err)
		}
	}
	expect(1)
	expect(1)
	client.Forget(gvk)
	expect(2)
}

func TestAnAppliedValueSurvivesBeingReadAsYAML(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		stored, err := yaml.YAMLToJSON(body)
		if err != nil || r.URL.Path != "/api/v1/things/a" {
			http.Error(w, fmt.Sprint(r.URL, err), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(stored)
	})
	things := client.In(Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("things")}, "ignored")
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune("\u0080\u0085\u2028\ufeff\\\"")))).Draw(t, "value")
		sent := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Thing", "value": value}}
		stored, err := things.Apply(t.Context(), "a", sent, metav1.ApplyOptions{FieldManager: "test"})
		if err != nil || stored.Object["value"] != value {
			t.Fatalf("stored %+q: %v", stored, err)
		}
	})
}

func TestWarningsAreRememberedWithinABound(t *testing.T) {
	var w warnOnce
	for i := range 2500 {
		w.HandleWarningHeaderWithContext(t.Context(), 299, "", strconv.Itoa(i/2))
	}
	if len(w.seen) != 250 {
		t.Errorf("%d warnings are remembered", len(w.seen))
	}
}

func TestABadConfigIsAnError(t *testing.T) {
	if _, err := New(&rest.Config{Host: "https://cluster.invalid", TLSClientConfig: rest.TLSClientConfig{CAData: []byte("not PEM")}}); err == nil {
		t.Error("it was accepted")
	}
}
