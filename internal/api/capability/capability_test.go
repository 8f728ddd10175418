package capability

import (
	"slices"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestResolve(t *testing.T) {
	spec := &configv1.ClusterVersionCapabilitiesSpec{BaselineCapabilitySet: "None", AdditionalEnabledCapabilities: []Name{"Insights", "ClusterAPI"}}
	got := Resolve(Input{Spec: spec, Kept: []Name{"Console", "Insights", "Unheard"}})
	if Join(got.Enabled) != "Console, Insights" || Join(got.Implicit) != "Console" || slices.Contains(got.Known, "ClusterAPI") {
		t.Errorf("got %+v", got)
	}
	if got := Resolve(Input{Spec: spec, Gates: []string{"ClusterAPIMachineManagement"}}); Join(got.Enabled) != "ClusterAPI, Insights" {
		t.Errorf("with its gate, got %+v", got)
	}
	if got := Resolve(Input{}); !slices.Equal(got.Enabled, got.Known) || len(got.Implicit) > 0 {
		t.Errorf("by default, got %+v", got)
	}
	if _, err := Parse([]string{"Console", " ", "console"}); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestCarriedOver(t *testing.T) {
	const needs = " capability.openshift.io/name="
	selected := fixture.Manifests(
		"a ConfigMap moved"+needs+"Console+Build", "a ConfigMap new"+needs+"Insights",
		"a ConfigMap variants"+needs+"Storage", "b ConfigMap variants",
		"b ConfigMap deleted release.openshift.io/delete=true"+needs+"Ingress",
	)
	if got := CarriedOver(selected, nil, func(id payload.ID) bool { return id.Name != "new" }); Join(got) != "Build, Console" {
		t.Errorf("got %v", got)
	}
}
