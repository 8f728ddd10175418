package accept

import (
	"fmt"
	"path"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/request"
	"github.com/clusterversionoperator/cluster-version-operator/internal/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/status"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// CheckNotEmpty returns an error if all that a cluster selects of a release is the operator and its
// keys. Such a release was built for another kind of cluster. It would be complete at once, and leave
// every component an orphan.
func CheckNotEmpty(release *payload.Release, selected []*payload.Manifest, profile string) error {
	if slices.ContainsFunc(selected, func(m *payload.Manifest) bool {
		_, keys := m.Annotation(signature.PolicyAnnotation)
		return path.Dir(m.File) != "manifests" && !keys
	}) {
		return nil
	}
	return fmt.Errorf("release %s has no manifest for the profile %q, besides the operator's own", release.Version, profile)
}

// Empty refuses what CheckNotEmpty does, which no force waives. It is nil otherwise.
func Empty(release *payload.Release, selected []*payload.Manifest, profile string) *status.Condition {
	if err := CheckNotEmpty(release, selected, profile); err != nil {
		return refuse(LoadPayload, "Loading payload", request.Target{Version: release.Version, Image: release.Image}, err.Error())
	}
	return nil
}
