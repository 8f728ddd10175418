package accept

import (
	"fmt"
	"path"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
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
	return path.Dir(m.File) != "manifests" && !keys
}

// Empty refuses what CheckNotEmpty does, which no force waives. It is nil otherwise, and for a release that is complete.
func Empty(release *payload.Release, selected []*payload.Manifest, profile string, history []configv1.UpdateHistory) *cvstatus.Condition {
	last, installed := cvstatus.LastCompleted(history)
	err := CheckNotEmpty(release, selected, profile, !installed)
	if err == nil || last.Image == release.Image {
		return nil
	}
	return refuse(LoadPayload, "Loading payload", request.Target{Version: release.Version, Image: release.Image}, err.Error())
}
