package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheServersWarningsAreShown(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/deployments/") {
			http.NotFound(w, r)
			return
		}
		if r.Method == http.MethodPatch {
			w.Header().Set("Warning", "299 - \"not on a Friday\u202e\"")
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion"}`)
	}))
	defer server.Close()
	useServer(t, server.URL)
	for _, command := range []string{"update --clear", "pause --timeout 0", "resume --timeout 0"} {
		_, stderr, err := run(t, strings.Fields(command)...)
		if err != nil || !strings.Contains(stderr, "Warning: not on a Friday") || strings.Contains(stderr, "\u202e") {
			t.Errorf("%s printed %q: %v", command, stderr, err)
		}
	}
}
