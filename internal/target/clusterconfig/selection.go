package clusterconfig

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Policy is what the operator's command line adds to the choice of manifests.
type Policy struct {
	Profile, Exclude string
	// AlwaysEnabled are capabilities that the spec cannot turn off.
	AlwaysEnabled []capability.Name
}

// Selection is the part of a release that a cluster gets.
type Selection struct {
	// Selected passed the inclusion annotations, and Applied also capabilities and overrides.
	Selected, Applied []*payload.Manifest
	Capabilities      capability.Set
	Gates             []string
	// OpenShift is set if the release itself is an OpenShift one.
	OpenShift bool
}

// CarryOver is what keeps capabilities on, whatever the spec and status now say.
type CarryOver struct {
	// Enabled are those of the release that this one replaces. Status lacks any that its schema does.
	Enabled []capability.Name
	// Holds tells which objects the cluster has so far. What it takes to go on managing them stays on.
	Holds func(payload.ID) bool
}

// Select chooses a release's manifests.
func (s Snapshot) Select(release *payload.Release, policy Policy, carry CarryOver) Selection {
	selection := Selection{Gates: s.Gates(release.Version)}
	selection.Selected = release.Select(payload.Filter{Profile: policy.Profile, Exclude: policy.Exclude, FeatureSet: s.FeatureSet(), Gates: selection.Gates})
	in := capability.Input{
		Spec: s.Version.Spec.Capabilities, Gates: selection.Gates,
		Kept: slices.Concat(s.Version.Status.Capabilities.EnabledCapabilities, policy.AlwaysEnabled, carry.Enabled),
	}
	if carry.Holds != nil {
		in.Kept = append(in.Kept, capability.CarriedOver(selection.Selected, capability.Resolve(in).Enabled, carry.Holds)...)
	}
	selection.Capabilities = capability.Resolve(in)
	selection.Capabilities.Unknown = capability.Unknown(selection.Selected)
	for _, m := range selection.Selected {
		selection.OpenShift = selection.OpenShift || MarksOpenShift(m.ID)
		if m.Enabled(selection.Capabilities.Enabled) && !m.Unmanaged(s.Version.Spec.Overrides) {
			selection.Applied = append(selection.Applied, m)
		}
	}
	return selection
}

// MarksOpenShift reports whether a release that has an object is an OpenShift one.
func MarksOpenShift(id payload.ID) bool {
	return id == payload.ID{Group: kinds.CRD.Group, Kind: kinds.CRD.Kind, Name: "infrastructures." + configv1.GroupName}
}

// IsOpenShift reports whether the cluster is an OpenShift one, or is being installed as one.
func (s Snapshot) IsOpenShift(selection Selection) bool {
	return selection.OpenShift || s.Infrastructure != nil
}

// Inputs returns what the cluster adds to manifests.
func (s Snapshot) Inputs(selection Selection) desiredstate.Inputs {
	inputs := desiredstate.Inputs{Proxy: s.Proxy, TLS: desiredstate.TLSFor(s.APIServer.TLSSecurityProfile)}
	if s.IsOpenShift(selection) {
		inputs.Owner = desiredstate.Owner{Name: s.Version.Name, UID: s.Version.UID}
	}
	if s.Infrastructure != nil {
		inputs.APIServerURL = s.Infrastructure.APIServerInternalURL
	}
	return inputs
}
