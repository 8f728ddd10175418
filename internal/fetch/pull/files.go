package pull

import (
	"fmt"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

// Files are parts of a Config that are read at each use, so that they can be rotated.
type Files struct {
	// PullSecret is in the .dockerconfigjson format, and CABundle is PEM. Either may be empty.
	PullSecret, CABundle string
}

// AddTo returns cfg with what the files hold now.
func (f Files) AddTo(cfg Config) (Config, error) {
	if f.PullSecret != "" {
		var credentials []Credential
		data, err := text.ReadFile(f.PullSecret)
		if err == nil {
			credentials, err = ParseCredentials(data)
		}
		if err != nil {
			return cfg, fmt.Errorf("--pull-secret-file %s: %w", f.PullSecret, err)
		}
		cfg.Credentials = slices.Concat(credentials, cfg.Credentials)
	}
	if f.CABundle != "" {
		data, err := text.ReadFile(f.CABundle)
		if err == nil {
			err = egress.CheckBundle(string(data))
		}
		if err != nil {
			return cfg, fmt.Errorf("--ca-bundle-file %s: %w", f.CABundle, err)
		}
		cfg.Egress = cfg.Egress.Trusting(string(data))
	}
	return cfg, nil
}
