// Package signature decides whether a release image is trusted.
package signature

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/openpgp" //nolint:staticcheck // library-go's verifier takes this package's keys.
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

// ParseKeyring reads one or more armored blocks of public keys, or a binary keyring.
func ParseKeyring(text string) (openpgp.EntityList, error) {
	const begin = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	blocks := strings.Split(text, begin)[1:]
	if len(blocks) == 0 {
		if keyring, err := openpgp.ReadKeyRing(strings.NewReader(text)); err == nil && len(keyring) > 0 {
			return keyring, nil
		}
		return nil, fmt.Errorf("it is not an OpenPGP public key: no line reads %s", begin)
	}
	var keyring openpgp.EntityList
	for _, block := range blocks {
		keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(begin + block))
		if err != nil {
			return nil, fmt.Errorf("it is not a usable OpenPGP public key (RSA or ECDSA): %w", err)
		}
		keyring = append(keyring, keys...)
	}
	return keyring, nil
}
