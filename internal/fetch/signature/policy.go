// Package signature decides whether a release image is trusted.
package signature

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
)

// PolicyAnnotation marks the ConfigMap of a release that says who signs its successors.
const PolicyAnnotation = "release.openshift.io/verification-config-map"

// Prefixes of the keys of that ConfigMap.
const (
	KeyPrefix   = "verifier-public-key-"
	StorePrefix = "store-"
)

// Policy is what a release demands of the next.
type Policy struct {
	// keyrings must each have signed.
	keyrings map[string]openpgp.EntityList
	stores   []Store
}

// ParsePolicy reads the data of the ConfigMap that has PolicyAnnotation.
func ParsePolicy(data map[string]string) (*Policy, error) {
	policy := &Policy{keyrings: map[string]openpgp.EntityList{}}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		var err error
		switch {
		case strings.HasPrefix(key, KeyPrefix):
			policy.keyrings[key], err = ParseKeyring(data[key])
		case strings.HasPrefix(key, StorePrefix):
			store := Store{URL: strings.TrimSpace(data[key])}
			policy.stores = append(policy.stores, store)
			_, err = store.parse()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	if len(policy.keyrings) == 0 || len(policy.stores) == 0 {
		return nil, fmt.Errorf("it needs at least one %s* key and one %s* key", KeyPrefix, StorePrefix)
	}
	return policy, nil
}
