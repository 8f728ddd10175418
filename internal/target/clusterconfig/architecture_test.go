package clusterconfig

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"
)

func TestArchitecturesOfNodes(t *testing.T) {
	node := func(architecture, key, value string) Node {
		return NodeWith(map[string]string{"kubernetes.io/arch": architecture, key: value})
	}
	got := ArchitecturesOf([]Node{
		node("ppc64le", "", ""), node("amd64", "kubernetes.io/os", "windows"), node("arm64", "kubernetes.io/os", "linux"),
		node("s390x", "", ""), node("s390x", "node-role.kubernetes.io/master", ""), NodeWith(nil),
	})
	if fmt.Sprint(got) != "[s390x arm64 ppc64le]" {
		t.Errorf("got %v", got)
	}
	for architecture, refused := range map[string]bool{"": false, "arm64": false, "amd64": true} {
		if err := got.Check("1.0.0", architecture); (err != nil) != refused {
			t.Errorf("%q: got %v", architecture, err)
		}
	}
}

func TestWithoutNodesTheProgramsArchitectureStandsIn(t *testing.T) {
	for _, watchNodes := range []bool{false, true} {
		var asked atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/nodes") {
				http.NotFound(w, r)
				return
			}
			asked.Store(true)
			w.WriteHeader(http.StatusForbidden)
		}))
		t.Cleanup(server.Close)
		w := Watch(hubAt(t, &rest.Config{Host: server.URL}), "version", func() {})
		if watchNodes {
			w.WatchNodes()
		}
		awaitSync(t, w.syncState)
		// Only an operator that runs from its release knows what the cluster cannot run.
		s := w.Snapshot()
		if err := s.Architectures.Check("1.0.0", "mips"); s.Architecture() != runtime.GOARCH || asked.Load() != watchNodes || (err == nil) != watchNodes {
			t.Errorf("with WatchNodes %t: got %s and %v, and asked is %t", watchNodes, s.Architecture(), err, asked.Load())
		}
	}
}
