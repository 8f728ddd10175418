package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// Upstream's operator refuses a release without moving status.observedGeneration.
func TestUpstreamsRefusalEndsTheWait(t *testing.T) {
	image := "127.0.0.1:1/release@sha256:" + strings.Repeat("a", 64)
	var requested atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/clusterversions/version") {
			http.NotFound(w, r)
			return
		}
		if r.Method == http.MethodPatch {
			requested.Store(true)
		}
		generation, spec, conditions := 1, "", ""
		if requested.Load() {
			generation, spec = 2, fmt.Sprintf(`"desiredUpdate": {"image": %q}`, image)
			conditions = fmt.Sprintf(`{"type": "ReleaseAccepted", "status": "False", "message": %q}`, fmt.Sprintf(`Retrieving payload failed version="" image=%q`, image))
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"generation": %d}, "spec": {%s},
  "status": {"observedGeneration": 1, "conditions": [%s]}}`, generation, spec, conditions)
	}))
	defer server.Close()
	useServer(t, server.URL)
	if _, _, err := run(t, "update", "--allow-explicit-upgrade", "--to-image", image, "--wait", "--timeout=10s"); err == nil || !strings.Contains(err.Error(), "was refused") {
		t.Errorf("got %v", err)
	}
	if stdout, _, _ := run(t, "status"); !strings.Contains(stdout, "Refused:") {
		t.Errorf("the status is:\n%s", stdout)
	}
}
