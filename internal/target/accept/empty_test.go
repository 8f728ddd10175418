package accept_test

import (
	"os"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestTheHostsNetworkNeedsAnOperatorThatKnowsIt(t *testing.T) {
	ours := t.TempDir()
	testenv.Must(t, manifests.Write(ours, manifests.Versions()[0]))
	for dir, refused := range map[string]bool{ours: false, testenv.Release(t, "openshift-4.20"): true} {
		release, err := payload.Load(os.DirFS(dir), payload.Options{Image: "r.test/release:1", Profile: payload.HostNetworkProfile})
		testenv.Must(t, err)
		refusal := accept.Empty(release, release.Select(payload.Filter{Profile: payload.HostNetworkProfile}), payload.HostNetworkProfile, nil)
		if (refusal != nil) != refused || refused && !strings.Contains(refusal.Message, "--host-network=false") {
			t.Errorf("%s: the refusal is %v", release.Version, refusal)
		}
	}
}
