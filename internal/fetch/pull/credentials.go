package pull

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Credential logs in to the repositories of one scope.
type Credential struct {
	scope string
	auth  authn.AuthConfig
}

// String names the scope and hides the secret.
func (c Credential) String() string { return "credential for " + c.scope }

// ParseCredentials reads a pull secret in the .dockerconfigjson format. Its
// errors never quote the secret.
func ParseCredentials(data []byte) ([]Credential, error) {
	var file struct {
		Auths map[string]json.RawMessage `json:"auths"`
	}
	if err := json.Unmarshal(text.Decode(data), &file); err != nil || file.Auths == nil {
		return nil, errors.New(`it is not a JSON object with an "auths" object`)
	}
	var credentials []Credential
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(file.Auths)) {
		credential := Credential{scope: credentialScope(key)}
		if err := json.Unmarshal(file.Auths[key], &credential.auth); err != nil {
			errs = append(errs, fmt.Errorf(`the entry for %q needs "auth" as base64 of USER:PASSWORD, or "username" and "password"`, key))
			continue
		}
		credentials = append(credentials, credential)
	}
	return credentials, errors.Join(errs...)
}

// credentialScope undoes the older habit of keying a registry by the URL of its API.
func credentialScope(key string) string {
	scope := trimURL(key)
	if strings.Contains(key, "://") {
		scope = strings.TrimSuffix(strings.TrimSuffix(scope, "/v1"), "/v2")
	}
	if rest, ok := strings.CutPrefix(scope, "index.docker.io"); ok {
		return "docker.io" + rest
	}
	return scope
}

// authenticator returns the most specific credential for repo; the first wins a tie.
func authenticator(credentials []Credential, repo string) authn.Authenticator {
	var best *Credential
	for i, credential := range credentials {
		if _, ok := match(credential.scope, repo); ok && (best == nil || moreSpecific(credential.scope, best.scope)) {
			best = &credentials[i]
		}
	}
	if best == nil || cmp.Or(best.auth.Username, best.auth.IdentityToken, best.auth.RegistryToken) == "" {
		return authn.Anonymous
	}
	return authn.FromConfig(best.auth)
}
