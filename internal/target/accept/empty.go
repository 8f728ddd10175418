package accept

import (
	"cmp"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// CheckNotEmpty returns an error if all that a cluster selects of a release is the operator and its
// keys. Such a release was built for another kind of cluster. It would be complete at once, and leave
// every component an orphan. Only a cluster's first release may be meant to hold nothing else.
func CheckNotEmpty(release *payload.Release, selected []*payload.Manifest, profile string, first bool) error {
	if slices.ContainsFunc(selected, isComponent) || first && !slices.ContainsFunc(release.Manifests, isComponent) {
		return nil
	}
	return fmt.Errorf("release %s has no manifest for the profile %q, besides the operator's own", release.Version, profile)
}

func isComponent(m *payload.Manifest) bool {
	_, keys := m.Annotation(signature.PolicyAnnotation)
	return !m.FromOperator() && !keys
}

// CheckHostNetwork returns an error if a cluster's operator is on the host's network, and the release's could not be.
func CheckHostNetwork(release *payload.Release, selected []*payload.Manifest, profile string) error {
	unaware := func(m *payload.Manifest) bool {
		_, named := m.Annotation(names.ProfileAnnotationPrefix + profile)
		return m.ID == desiredstate.OperatorID && !named
	}
	if profile != payload.HostNetworkProfile || !slices.ContainsFunc(selected, unaware) {
		return nil
	}
	return fmt.Errorf("the operator of release %s cannot run on the host's network: rebuild the release on a newer one with "+
		"`kubectl cvo release new --from-release`, or first run `kubectl cvo install --host-network=false`", release.Version)
}

// Empty refuses what CheckNotEmpty and CheckHostNetwork do, which no force waives. It is nil otherwise, and for a release that is complete.
func Empty(release *payload.Release, selected []*payload.Manifest, profile string, history []configv1.UpdateHistory) *cvstatus.Condition {
	last, installed := cvstatus.LastCompleted(history)
	err := cmp.Or(CheckNotEmpty(release, selected, profile, !installed), CheckHostNetwork(release, selected, profile))
	if err == nil || last.Image == release.Image {
		return nil
	}
	return refuse(LoadPayload, "Loading payload", request.Target{Version: release.Version, Image: release.Image}, err.Error())
}
