package e2e

import (
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
)

func TestTheOldestKubernetes(t *testing.T) {
	c := newBareCluster(t)
	w := worldOf(t, c.Cluster)
	v, _ := w.Kube.Discovery().ServerVersion()
	t.Log(v)
	from, to := w.Releases[0], w.Releases[1]
	w.CVO(t, "install", from.Image, "--timeout=1m")
	w.repairs(t)
	p := w.planned(t, to.Image)
	if p.Verdict == plan.Fails {
		t.Errorf("an update that works would fail:\n%s", planText(t, p))
	}
	w.CVO(t, "update", "--allow-explicit-upgrade", "--to-image", to.Image, "--wait", "--timeout=1m")
	c.leader(t, to)
	t.Log(sandbox.Describe(w.Get(t)))
}
