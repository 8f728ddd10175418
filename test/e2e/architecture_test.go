package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func nodeDoc(name, role, architecture string) doc {
	return docf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {node-role.kubernetes.io/%s: '', kubernetes.io/arch: %s}}}", name, role, architecture)
}

// refused runs the plugin, which must fail, and returns what it said.
func (w *world) refused(t *testing.T, args ...string) string {
	t.Helper()
	out, err := w.CVOCommand(t, args...).CombinedOutput()
	if err == nil {
		t.Errorf("%s succeeded", args)
	}
	return string(out)
}

// pushList pushes a manifest list that has a sample for each architecture, given in pairs.
func (w *world) pushList(t *testing.T, pairs ...[2]string) string {
	t.Helper()
	var list v1.ImageIndex = empty.Index
	for _, pair := range pairs {
		image, err := registry.Image(w.Variant(t, pair[1], nil))
		testenv.Must(t, err)
		list = mutate.AppendManifests(list, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: pair[0]}}})
	}
	digest, err := list.Digest()
	testenv.Must(t, err)
	ref, err := name.ParseReference(w.Registry.Host + "/lists@" + digest.String())
	testenv.Must(t, err)
	testenv.Must(t, remote.Push(ref, list))
	return ref.String()
}

// followsTheNodes gives the cluster nodes of other architectures than that of the samples and the programs.
func (w *world) followsTheNodes(t *testing.T) {
	// The service's reply names the architecture that it was asked about, and status repeats that.
	service := serve(t, func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(out, `{"nodes":[{"version":"1.0.0","payload":"x"},{"version":"1.0.1","payload":%q}],"edges":[[0,1]]}`, r.FormValue("arch"))
	})
	w.resume(t, sandbox.OperatorOptions{Args: []string{"--update-service=" + service.URL}})
	w.patch(t, version, "{spec: {channel: stable-1}}")
	w.create(t, "someone", nodeDoc("a", "worker", "mips"))
	w.create(t, "someone", nodeDoc("b", "control-plane", "s390x"))
	w.Condition(t, accepted, yes, `architecture="s390x"`)
	w.await(t, version, ".status.availableUpdates[*].image", "s390x")

	const refusal = "this cluster needs s390x or mips"
	single := w.Releases[1].Image
	w.Force(t, single)
	w.Condition(t, accepted, no, refusal)
	contains(t, w.refused(t, "plan", single), refusal)
	contains(t, w.refused(t, "install", single), refusal)
	w.CVO(t, "plan", single, "--from", w.Releases[0].Image)

	list := w.pushList(t, [2]string{"amd64", "1.1.1"}, [2]string{"arm64", "1.1.1"}, [2]string{"s390x", "1.1.0"})
	if p := w.planned(t, list, "--force"); p.To.Version != "1.1.0" {
		t.Errorf("plan picked %s", p.To.Version)
	}
	if out := w.refused(t, "install", list); !strings.Contains(out, "Installing 1.1.0") {
		t.Errorf("install picked another: %s", out)
	}
	w.Force(t, list)
	w.await(t, version, ".status.desired.version", "1.1.0")
}
