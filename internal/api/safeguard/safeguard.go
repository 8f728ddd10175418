// Package safeguard holds what a release declares about an update to it that goes wrong: how long each
// component may take, and to which releases a cluster can go back.
package safeguard

import (
	"encoding/json"
	"fmt"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Safeguards are stored as JSON text in release-metadata, under names.SafeguardsKey.
type Safeguards struct {
	// APIVersion is names.APIVersion.
	APIVersion string `json:"apiVersion"`
	// ReversibleTo lists the versions that still work after this release has been applied, in part or whole.
	ReversibleTo []string `json:"reversibleTo,omitempty"`
	// Deadlines are by component.
	Deadlines map[string]settings.Duration `json:"deadlines,omitempty"`
}

// Declared returns a release's safeguards, which are zero if it has none.
func Declared(release *payload.Release) (s Safeguards, err error) {
	text, found := release.Extensions[names.SafeguardsKey]
	if !found {
		return s, nil
	}
	if err = json.Unmarshal([]byte(text), &s); err == nil && s.APIVersion != names.APIVersion {
		err = fmt.Errorf("it has the apiVersion %q, and this program reads %s", s.APIVersion, names.APIVersion)
	}
	if err != nil {
		return Safeguards{}, fmt.Errorf("%s in release-metadata: %w", names.SafeguardsKey, err)
	}
	return s, nil
}
