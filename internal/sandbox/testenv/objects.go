package testenv

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Object parses an object from YAML.
func Object(t testing.TB, document string) *unstructured.Unstructured {
	t.Helper()
	content, err := yaml.YAMLToJSON([]byte(document))
	Must(t, err)
	object := &unstructured.Unstructured{}
	Must(t, object.UnmarshalJSON(content))
	return object
}

// Manifest loads one document as the only manifest of a release.
func Manifest(t testing.TB, document string) *payload.Manifest {
	t.Helper()
	release, err := payload.Load(fstest.MapFS{
		"manifests/.keep":                       {},
		"release-manifests/0000_50_app_00.yaml": {Data: []byte("---\n" + document)},
		"release-manifests/release-metadata":    {Data: []byte(`{"kind":"cincinnati-metadata-v0","version":"1.0.0"}`)},
		"release-manifests/image-references":    {Data: []byte(`{"kind":"ImageStream","apiVersion":"image.openshift.io/v1","metadata":{"name":"1.0.0"}}`)},
	}, payload.Options{})
	Must(t, err)
	return release.Manifests[0]
}

// StaticServer starts a stand-in for an API server that answers each path with a fixed YAML document,
// and any other with 404. Its watches stay open and show no change.
func StaticServer(t testing.TB, documents map[string]string) *rest.Config {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		document, found := documents[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Query().Get("watch") == "true" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		}
		content, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Errorf("%s: %v", r.URL.Path, err)
		}
		_, _ = w.Write(content)
	}))
	t.Cleanup(server.Close)
	return &rest.Config{Host: server.URL}
}
