package clusterconfig

import (
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// gatesFor returns a FeatureGate that enables one gate for each of some versions, given as VERSION=GATE.
func gatesFor(entries ...string) *configv1.FeatureGate {
	gate := &configv1.FeatureGate{}
	for _, entry := range entries {
		version, name, _ := strings.Cut(entry, "=")
		gate.Status.FeatureGates = append(gate.Status.FeatureGates,
			configv1.FeatureGateDetails{Version: version, Enabled: []configv1.FeatureGateAttributes{{Name: configv1.FeatureGateName(name)}}})
	}
	return gate
}

func TestSelect(t *testing.T) {
	release := fixture.Release("2.0.0", "two",
		"a ConfigMap plain",
		"b ConfigMap console capability.openshift.io/name=Console",
		"c ConfigMap gated release.openshift.io/feature-gate=New",
		"d ConfigMap preview release.openshift.io/feature-set=TechPreviewNoUpgrade",
		"e ConfigMap unhosted exclude.release.openshift.io/hosted=true")
	console := []capability.Name{configv1.ClusterVersionCapabilityConsole}
	type input struct {
		Snapshot
		policy Policy
		carry  CarryOver
	}
	for name, c := range map[string]struct {
		change func(*input)
		// applied names the manifests that are applied, and skipped those that only count towards the total.
		applied, skipped string
	}{
		"no capability":             {func(*input) {}, "plain unhosted", "console"},
		"one in the spec":           {func(in *input) { in.Version.Spec.Capabilities.AdditionalEnabledCapabilities = console }, "plain console unhosted", ""},
		"one in the status":         {func(in *input) { in.Version.Status.Capabilities.EnabledCapabilities = console }, "plain console unhosted", ""},
		"one by flag":               {func(in *input) { in.policy.AlwaysEnabled = console }, "plain console unhosted", ""},
		"one of the release before": {func(in *input) { in.carry.Enabled = console }, "plain console unhosted", ""},
		"one that covers an object that the cluster has": {
			func(in *input) { in.carry.Holds = func(id payload.ID) bool { return id.Name == "console" } }, "plain console unhosted", "",
		},
		"a gate":        {func(in *input) { in.FeatureGate = gatesFor("2.0.0=New") }, "plain gated unhosted", "console"},
		"an exclusion":  {func(in *input) { in.policy.Exclude = "hosted" }, "plain", "console"},
		"other profile": {func(in *input) { in.policy.Profile = "other" }, "", ""},
		"a feature set": {func(in *input) {
			in.FeatureGate = gatesFor()
			in.FeatureGate.Spec.FeatureSet = configv1.TechPreviewNoUpgrade
		}, "plain preview unhosted", "console"},
		"an override": {func(in *input) {
			in.Version.Spec.Overrides = []configv1.ComponentOverride{{Kind: "ConfigMap", Name: "plain", Unmanaged: true}}
		}, "unhosted", "plain console"},
	} {
		in := input{Snapshot: Snapshot{Version: &configv1.ClusterVersion{}}, policy: Policy{Profile: payload.DefaultProfile}}
		in.Version.Spec.Capabilities = &configv1.ClusterVersionCapabilitiesSpec{BaselineCapabilitySet: configv1.ClusterVersionCapabilitySetNone}
		c.change(&in)
		selection := in.Select(release, in.policy, in.carry)
		var applied, skipped []string
		for _, m := range selection.Selected {
			if slices.Contains(selection.Applied, m) {
				applied = append(applied, m.ID.Name)
			} else {
				skipped = append(skipped, m.ID.Name)
			}
		}
		if strings.Join(applied, " ") != c.applied || strings.Join(skipped, " ") != c.skipped {
			t.Errorf("%s: applies %v and skips %v, want [%s] and [%s]", name, applied, skipped, c.applied, c.skipped)
		}
	}
}

func TestTheNewestPublishedGatesHoldUntilAReleaseHasItsOwn(t *testing.T) {
	cv := &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{History: []configv1.UpdateHistory{{Version: "2"}, {Version: "1"}}}}
	for want, gate := range map[string]*configv1.FeatureGate{
		"Three": gatesFor("1=One", "2=Two", "3=Three"),
		"Two":   gatesFor("1=One", "2=Two"),
		"One":   gatesFor("0=Zero", "1=One"),
		"":      gatesFor("0=Zero"),
	} {
		if got := strings.Join(Snapshot{Version: cv, FeatureGate: gate}.Gates("3"), " "); got != want {
			t.Errorf("got the gates %q, want %q", got, want)
		}
	}
}

func TestObjectsHaveAnOwnerOnlyOnOpenShift(t *testing.T) {
	cv := &configv1.ClusterVersion{}
	cv.Name, cv.UID = "version", "uid"
	for name, c := range map[string]struct {
		infrastructure *configv1.InfrastructureStatus
		selection      Selection
		owned          bool
	}{
		"Kubernetes":                {},
		"OpenShift":                 {infrastructure: &configv1.InfrastructureStatus{}, owned: true},
		"OpenShift being installed": {selection: Selection{OpenShift: true}, owned: true},
	} {
		if owner := (Snapshot{Version: cv, Infrastructure: c.infrastructure}).Inputs(c.selection).Owner; (owner.UID == cv.UID) != c.owned {
			t.Errorf("%s: the owner is %+v", name, owner)
		}
	}
}
