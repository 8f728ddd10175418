package pull

import (
	"errors"
	"slices"
)

// applyRegistrySources returns the scopes that a pull of repo must not contact, or an error if repo
// may not be asked for at all. It follows a node, which matches both lists against the name that is
// asked for, and the blocked one against each place that it contacts as well.
func (c Config) applyRegistrySources(repo string) (blocked []string, err error) {
	blocked, own := c.Blocked, ""
	if ref, err := parseReference(c.Release); err == nil {
		// The entries that cover the cluster's own release count only if a mirror of it stays open.
		own = canonical(ref.Context())
		mirrors, _ := locate(c.Mirrors, own, DigestPulls)
		if !slices.ContainsFunc(mirrors, func(mirror string) bool { return !matchAny(c.Blocked, mirror) }) {
			blocked = slices.DeleteFunc(slices.Clone(blocked), func(scope string) bool { return matchAny([]string{scope}, own) })
		}
	}
	switch isBlocked := matchAny(blocked, repo); {
	case isBlocked && repo != own:
		return nil, errors.New("the cluster's registrySources forbid this name: it is under blockedRegistries")
	case !isBlocked && len(c.Allowed) > 0 && !matchAny(c.Allowed, repo):
		return nil, errors.New("the cluster's registrySources forbid this name: allowedRegistries must list it, even if a mirror serves it")
	}
	return blocked, nil
}
