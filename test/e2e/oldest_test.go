package e2e

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/installer"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

var oldServer = flag.Bool("old-server", false, "run the tests that need an old API server in KUBEBUILDER_ASSETS, as `make test-oldest` does")

func needOldServer(t *testing.T) {
	if !*oldServer {
		t.Skip("this is for `make test-oldest`")
	}
}

func TestTheOldestKubernetes(t *testing.T) {
	needOldServer(t)
	c := newBareCluster(t)
	w := worldOf(t, c.Cluster)
	if info, err := w.Kube.Discovery().ServerVersion(); err != nil || info.Major+"."+info.Minor != installer.OldestKubernetes {
		t.Fatalf("the API server is %v, and not %s: %v", info, installer.OldestKubernetes, err)
	}
	from, to := w.Releases[0], w.Releases[1]
	w.CVO(t, "install", from.Image, "--timeout=2m")
	w.repairs(t)
	if p := w.planned(t, to.Image); p.Verdict == plan.Fails {
		t.Errorf("an update that works would fail:\n%s", planText(t, p))
	}
	w.CVO(t, "update", "--allow-explicit-upgrade", "--to-image", to.Image, "--wait", "--timeout=2m")
	c.leader(t, to)
	w.expect(t, migration, ".status.succeeded", "1")
	if cv := w.Get(t); cvstatus.IsTrue(cv.Status, cvstatus.FieldsNotApplied) {
		t.Errorf("the server does not store the whole release:\n%s", sandbox.Describe(cv))
	}
}

func TestInstallRefusesAnOlderKubernetes(t *testing.T) {
	needOldServer(t)
	plane, dir := testenv.ControlPlane(t), t.TempDir()
	releases, err := registry.Start()
	testenv.Must(t, err)
	defer releases.Close()
	testenv.Must(t, manifests.Write(dir, "1.0.0"))
	image, err := releases.Push(t.Context(), dir)
	testenv.Must(t, err)

	mark := plane.Mark()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "kubectl-cvo"), "install", image, "--wait=false")
	cmd.Env = append(os.Environ(), "KUBECONFIG="+plane.Kubeconfig(controlplane.Admin))
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "needs "+installer.OldestKubernetes+" or later") {
		t.Errorf("the install gave error %v:\n%s", err, out)
	}
	requests, err := plane.Audit(mark)
	testenv.Must(t, err)
	if writes := requests.By(controlplane.Admin).Writes(); len(writes) > 0 {
		t.Errorf("written:\n%s", writes)
	}
}
