package accept

import (
	"reflect"
	"slices"
	"sync"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/safeguard"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Selected is a loaded release with the part of it that a cluster gets. It is immutable.
type Selected struct {
	Fetched
	clusterconfig.Selection
	// Hash is the release's status.versionHash.
	Hash string
	// Unapplied is the part that the cluster does not get, as the progress record lists it.
	Unapplied []string
	// Policy is what the release demands of its successor's signatures. Keys that cannot be used
	// trust nothing, and PolicyErr says why.
	Policy    *signature.Policy
	PolicyErr error
	// Safeguards are zero if they are in a later format. No update then counts as reversible.
	Safeguards safeguard.Safeguards

	// The rest is set by Customize, which also replaces Selected, Applied and Unapplied.
	Settings      settings.Customization
	Customization customize.Result
	// Customized identifies the manifests that the settings have changed, as the progress record lists them.
	Customized []string

	// These are costly, and only a candidate needs them.
	definitions func() []crdVersions
	operator    func() precondition.Operator
}

// setApplied prepares what is derived from the manifests that a cluster gets.
func (s *Selected) setApplied(all, applied []*payload.Manifest) {
	s.Unapplied = progress.Unapplied(all, applied)
	s.definitions = sync.OnceValue(func() []crdVersions { return definitions(applied) })
	s.operator = sync.OnceValue(func() precondition.Operator { return operatorOf(applied) })
}

// Name returns the release's version and image.
func (s *Selected) Name() request.Target {
	return request.Target{Version: s.Release.Version, Image: s.Release.Image}
}

// Selector chooses the manifests of releases for one cluster. That is too costly for every sync, so
// it remembers its last answer for each release. It is for one goroutine.
type Selector struct {
	Policy clusterconfig.Policy
	// Holds tells which objects the cluster has so far. It may be nil.
	Holds func(payload.ID) bool

	last map[*payload.Release]remembered
}

type remembered struct {
	inputs   selectionInputs
	selected Selected
	// customized has the latest answers of Customize for that selection, the last used first.
	customized []customized
}

// keptCustomized is how many one sync can ask for: with the settings, and with the last good ones before and after an expiry.
const keptCustomized = 3

type customized struct {
	selected Selected
	err      error
}

type selectionInputs struct {
	featureSet       string
	gates            []string
	spec             *configv1.ClusterVersionCapabilitiesSpec
	enabled, carried []capability.Name
	overrides        []configv1.ComponentOverride
}

// Select chooses a release's manifests. replaced is the release that it would replace, or nil.
func (s *Selector) Select(snapshot clusterconfig.Snapshot, fetched Fetched, replaced *Selected) *Selected {
	cv, release := snapshot.Version, fetched.Release
	carry := clusterconfig.CarryOver{Holds: s.Holds}
	if replaced != nil {
		carry.Enabled = replaced.Capabilities.Enabled
	}
	inputs := selectionInputs{
		snapshot.FeatureSet(), snapshot.Gates(release.Version), cv.Spec.Capabilities,
		cv.Status.Capabilities.EnabledCapabilities, carry.Enabled, cv.Spec.Overrides,
	}
	last, known := s.last[release]
	selected := last.selected
	if !known || !reflect.DeepEqual(inputs, last.inputs) {
		selection := snapshot.Select(release, s.Policy, carry)
		if !known || !slices.Equal(selection.Selected, selected.Selected) {
			selected.Hash = payload.Hash(selection.Selected)
			selected.Policy, selected.PolicyErr = PolicyOf(selection.Selected)
		}
		if !known || !slices.Equal(selection.Applied, selected.Applied) {
			selected.setApplied(release.Manifests, selection.Applied)
			selected.Safeguards, _ = safeguard.Declared(release)
		}
		if !slices.Equal(selection.Selected, selected.Selected) || !slices.Equal(selection.Applied, selected.Applied) {
			last.customized = nil
		}
		selected.Release, selected.Selection = release, selection
		if s.last == nil {
			s.last = map[*payload.Release]remembered{}
		}
		s.last[release] = remembered{inputs, selected, last.customized}
	}
	selected.Fetched = fetched
	return &selected
}

// Customize returns what settings make of the latest answer of Select for a release, or why they do not
// fit it. The same settings give the same manifests again, so that a rollout goes on.
func (s *Selector) Customize(release *Selected, c settings.Customization) (*Selected, error) {
	last := s.last[release.Release]
	var answer customized
	if i := slices.IndexFunc(last.customized, func(known customized) bool { return known.selected.Settings.Equal(c) }); i >= 0 {
		answer = last.customized[i]
		last.customized = slices.Delete(last.customized, i, i+1)
	} else {
		answer = newCustomized(last.selected, c)
	}
	last.customized = slices.Insert(last.customized[:min(len(last.customized), keptCustomized-1)], 0, answer)
	if s.last[release.Release] = last; answer.err != nil {
		return nil, answer.err
	}
	next := answer.selected
	next.Fetched, next.Selection = release.Fetched, release.Selection
	next.Selected, next.Applied = next.Customization.Selected, next.Customization.Applied
	return &next, nil
}

func newCustomized(s Selected, c settings.Customization) customized {
	result, err := customize.Apply(s.Release, s.Selected, s.Applied, c)
	if s.Settings, s.Customization = c, result; err == nil && !slices.Equal(result.Applied, s.Applied) {
		s.setApplied(s.Release.Manifests, result.Applied)
		s.Customized = progress.Keys(result.Changed)
	}
	return customized{s, err}
}

// Retain forgets every release but some.
func (s *Selector) Retain(releases []Fetched) {
	for release := range s.last {
		if !slices.ContainsFunc(releases, func(f Fetched) bool { return f.Release == release }) {
			delete(s.last, release)
		}
	}
}
