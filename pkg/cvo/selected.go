package cvo

import (
	"context"
	"reflect"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// selected is a loaded release, with the part of it that this cluster gets.
type selected struct {
	accept.Fetched
	clusterconfig.Selection
	hash string
	// policy is what it demands of its successor's signatures.
	policy *signature.Policy
	// basis is what the selection was made from.
	basis basis

	// definitions, findings and risks are set while it is a candidate.
	definitions []accept.Definition
	findings    precondition.Findings
	risks       string
}

type basis struct {
	featureSet string
	gates      []string
	spec       *configv1.ClusterVersionCapabilitiesSpec
	enabled    []configv1.ClusterVersionCapability
	overrides  []configv1.ComponentOverride
}

// reselect brings a release's selection up to date, which is seldom any work.
func (l *loop) reselect(ctx context.Context, s *selected, snapshot clusterconfig.Snapshot) {
	cv := snapshot.Version
	now := basis{snapshot.FeatureSet(), snapshot.Gates(s.Release.Version), cv.Spec.Capabilities, cv.Status.Capabilities.EnabledCapabilities, cv.Spec.Overrides}
	if s.hash != "" && reflect.DeepEqual(now, s.basis) {
		return
	}
	var holds func(payload.ID) bool
	if last, installed := cvstatus.LastCompleted(cv.Status.History); installed && last.Image != s.Release.Image {
		holds = l.inventory.Holds
	}
	// Status may lack a capability that is on, if the installed schema does.
	policy := l.config.policy
	if l.current != nil {
		policy.AlwaysEnabled = slices.Concat(policy.AlwaysEnabled, l.current.Capabilities.Enabled)
	}
	selection := snapshot.Select(s.Release, policy, holds)
	if s.hash == "" || !slices.Equal(selection.Selected, s.Selected) {
		var err error
		if s.policy, err = accept.PolicyOf(selection.Selected); err != nil {
			klog.FromContext(ctx).Error(err, "The release's signing keys cannot be used", "version", s.Release.Version)
		}
		s.hash = payload.Hash(selection.Selected)
	}
	s.Selection, s.basis, s.definitions = selection, now, nil
}
