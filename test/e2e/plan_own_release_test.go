package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// The operator needs no signature for the release that it runs from. That is the way back from an
// update whose operator cannot start, by which time the Deployment names the other release.
func TestPlanOfTheOperatorsOwnUnsignedRelease(t *testing.T) {
	t.Parallel()
	c := newBareCluster(t)
	unsigned := func(version string) string {
		const note = "{apiVersion: v1, kind: ConfigMap, metadata: {name: note, namespace: default, annotations: {include.release.openshift.io/kubernetes: 'true'}}}"
		return c.Variant(t, version, map[string]string{"0000_40_extra_objects.yaml": note})
	}
	own, err := c.AddRelease(t.Context(), unsigned("1.0.0"))
	testenv.Must(t, err)
	other, err := c.AddRelease(t.Context(), unsigned("1.1.0"))
	testenv.Must(t, err)
	planned := func(image string) *plan.Plan {
		t.Helper()
		out, err := c.CVOCommand(t, "plan", image, "-o", "json").Output()
		var p plan.Plan
		if json.Unmarshal(out, &p) != nil {
			t.Fatalf("plan: %v\n%s", err, out)
		}
		return &p
	}
	request := func(image string) { testenv.Must(t, c.RequestUpdate(t.Context(), configv1.Update{Image: image})) }

	c.CVO(t, "install", own.Image)
	if p := planned(own.Image); p.Verdict != plan.Passes || len(p.Objects) > 0 {
		t.Errorf("the installed release has work left, or does not pass:\n%s", planText(t, p))
	}

	contains(t, planText(t, planned(other.Image)), "Signature       WOULD FAIL")
	request(other.Image)
	c.Condition(t, "ReleaseAccepted", configv1.ConditionFalse, "signature")

	exits, err := exec.LookPath("false")
	testenv.Must(t, err)
	broken := c.releaseOn(t, "1.1.1", exits)
	testenv.Must(t, c.Updates.Sign(broken.Image))
	request(broken.Image)
	c.Until(t, "the next operator to fail", func(cv *configv1.ClusterVersion) bool {
		return strings.Contains(sandbox.Condition(cv, configv1.OperatorProgressing).Message+sandbox.Condition(cv, "Failing").Message, "last exit status 1")
	})

	back := planned(own.Image)
	request(own.Image)
	c.Complete(t, own)
	if contains(t, planText(t, back), "Signature       passes"); back.Verdict == plan.Fails {
		t.Errorf("the operator went back without force, but the plan would fail:\n%s", planText(t, back))
	}
}
