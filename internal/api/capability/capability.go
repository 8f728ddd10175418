// Package capability decides which optional parts of a release a cluster gets. It is pure.
package capability

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Name is a capability.
type Name = configv1.ClusterVersionCapability

// Input is what the decision depends on.
type Input struct {
	Spec *configv1.ClusterVersionCapabilitiesSpec
	// Kept stay enabled whatever the spec says: those enabled before, by flag, or carried over.
	Kept  []Name
	Gates []string
}

// Set is the outcome. Each list is sorted.
type Set struct {
	Known, Enabled []Name
	// Implicit are enabled although the spec does not ask for them.
	Implicit []Name
	// Unknown are named by the release but not known to this program, so nothing can enable them.
	Unknown []Name
}

// Resolve returns a cluster's capabilities.
func Resolve(in Input) Set {
	spec := cmp.Or(in.Spec, &configv1.ClusterVersionCapabilitiesSpec{})
	baseline := configv1.ClusterVersionCapabilitySets[cmp.Or(spec.BaselineCapabilitySet, configv1.ClusterVersionCapabilitySetCurrent)]
	var set Set
	for _, name := range slices.Sorted(slices.Values(configv1.KnownClusterVersionCapabilities)) {
		if !available(name, in.Gates) {
			continue
		}
		set.Known = append(set.Known, name)
		if slices.Contains(baseline, name) || slices.Contains(spec.AdditionalEnabledCapabilities, name) {
			set.Enabled = append(set.Enabled, name)
		} else if slices.Contains(in.Kept, name) {
			set.Enabled, set.Implicit = append(set.Enabled, name), append(set.Implicit, name)
		}
	}
	return set
}

func available(name Name, gates []string) bool {
	machines := slices.Contains(gates, "ClusterAPIMachineManagement")
	switch name {
	case "ClusterAPI":
		return machines
	case "CompatibilityRequirements":
		return machines || slices.Contains(gates, "CRDCompatibilityRequirementOperator")
	}
	return true
}

// CarriedOver returns the capabilities that a new release needs in order to go on managing the
// objects that the cluster already holds.
func CarriedOver(selected []*payload.Manifest, enabled []Name, holds func(payload.ID) bool) []Name {
	included := map[payload.ID]bool{}
	for _, m := range selected {
		included[m.ID] = included[m.ID] || m.Enabled(enabled)
	}
	var carried []Name
	for _, m := range selected {
		if removal, _ := m.Removal(); !included[m.ID] && !removal && holds(m.ID) {
			carried = append(carried, m.Capabilities()...)
		}
	}
	slices.Sort(carried)
	return slices.Compact(carried)
}

// Unknown returns the capabilities that some manifests need and this program does not know, sorted.
func Unknown(manifests []*payload.Manifest) []Name {
	var unknown []Name
	for _, m := range manifests {
		for _, name := range m.Capabilities() {
			if !slices.Contains(configv1.KnownClusterVersionCapabilities, name) {
				unknown = append(unknown, name)
			}
		}
	}
	slices.Sort(unknown)
	return slices.Compact(unknown)
}

// Within returns the set without the names that a schema's enum lacks. An empty enum accepts all.
func (s Set) Within(enum []Name) Set {
	if len(enum) == 0 {
		return s
	}
	keep := func(names []Name) []Name {
		return slices.DeleteFunc(slices.Clone(names), func(name Name) bool { return !slices.Contains(enum, name) })
	}
	return Set{Known: keep(s.Known), Enabled: keep(s.Enabled), Implicit: keep(s.Implicit), Unknown: s.Unknown}
}

// Parse reads the names given to a flag.
func Parse(names []string) ([]Name, error) {
	var parsed []Name
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if !slices.Contains(configv1.KnownClusterVersionCapabilities, Name(name)) {
			return nil, fmt.Errorf("%q is not a capability; the known ones are %s", name, Join(configv1.KnownClusterVersionCapabilities))
		}
		parsed = append(parsed, Name(name))
	}
	return parsed, nil
}

// Join lists names with commas.
func Join(names []Name) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
