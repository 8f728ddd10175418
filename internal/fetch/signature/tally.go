package signature

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

// searchDeadline bounds the search of all the stores.
const searchDeadline = 2 * time.Minute

// tally keeps track of which keyrings the signatures seen so far satisfy.
type tally struct {
	digest          string
	required, extra map[string]openpgp.EntityList
	// unusable has an error for each of the administrator's keys that cannot be read.
	unusable []string

	byRequired, byExtra map[string][]byte
	rejected            []Refusal
}

func newTally(digest string, v OpenPGP) *tally {
	t := &tally{digest: digest, extra: map[string]openpgp.EntityList{}, byRequired: map[string][]byte{}, byExtra: map[string][]byte{}}
	if v.Policy != nil {
		t.required = v.Policy.keyrings
	}
	for _, key := range v.Trust.Keys {
		if keyring, err := ParseKeyring(key.PublicKey); err != nil {
			t.unusable = append(t.unusable, fmt.Sprintf("the key %q in %s %s is ignored, as %v", key.Name, settings.Kind, settings.Name, err))
		} else {
			t.extra[key.Name] = keyring
		}
	}
	return t
}

// search considers what the stores hold, until it suffices. It returns each store's error.
func (t *tally) search(ctx context.Context, stores []Store, route egress.Config) []error {
	ctx, cancel := context.WithTimeoutCause(ctx, searchDeadline, fmt.Errorf("not finished after %s", searchDeadline))
	defer cancel()
	type event struct {
		store     int
		signature []byte
		done      bool
		err       error
	}
	events := make(chan event, len(stores)*(MaxPerStore+1)) // Room for all, so that no sender outlives the search.
	for i, store := range stores {
		go func() {
			err := store.each(ctx, t.digest, route, func(signature []byte) { events <- event{signature: signature} })
			events <- event{store: i, done: true, err: err}
		}()
	}
	failures := make([]error, len(stores))
	for running := len(stores); running > 0; {
		e := <-events
		if e.done {
			failures[e.store] = e.err
			running--
			continue
		}
		t.consider(e.signature)
		if _, ok := t.byPolicy(); ok || len(t.byExtra) > 0 {
			break
		}
	}
	return failures
}

// consider counts a signature for each keyring that made it, or records why it counts for none.
func (t *tally) consider(signature []byte) {
	if refusal := t.count(signature); refusal != nil {
		t.rejected = append(t.rejected, *refusal)
	}
}

func (t *tally) count(signature []byte) *Refusal {
	m, err := readMessage(signature)
	if err != nil {
		return refuse(InvalidSignature, "a signature is damaged, or is not a signed OpenPGP message")
	}
	known := false
	signers := func(keyrings map[string]openpgp.EntityList) map[string][]byte {
		found := map[string][]byte{}
		for name, keyring := range keyrings {
			keys := signingKeys(keyring, m.header.KeyId)
			if known = known || len(keys) > 0; m.signedBy(keys) {
				found[name] = signature
			}
		}
		return found
	}
	required, extra := signers(t.required), signers(t.extra)
	switch {
	case !known:
		return refuse(UnknownKey, "a signature is by the key %016X, which is not trusted", m.header.KeyId)
	case len(required)+len(extra) == 0:
		return refuse(InvalidSignature, "a signature that claims the key %016X is damaged or forged", m.header.KeyId)
	}
	if refusal := cmp.Or(checkClaim(m.content, t.digest), m.checkConditions(time.Now())); refusal != nil {
		return refusal
	}
	maps.Copy(t.byRequired, required)
	maps.Copy(t.byExtra, extra)
	return nil
}

func (t *tally) byPolicy() (Evidence, bool) {
	var evidence Evidence
	for _, name := range slices.Sorted(maps.Keys(t.byRequired)) {
		evidence.Signatures = append(evidence.Signatures, t.byRequired[name])
	}
	return evidence, len(t.required) > 0 && len(t.byRequired) == len(t.required)
}

func (t *tally) byAdministrator() (Evidence, bool) {
	if len(t.byExtra) == 0 {
		return Evidence{}, false
	}
	name := slices.Min(slices.Collect(maps.Keys(t.byExtra)))
	return Evidence{
		Signatures: [][]byte{t.byExtra[name]},
		Note:       fmt.Sprintf("The signature was verified with the key %q, which %s %s trusts.", name, settings.Kind, settings.Name),
	}, true
}

func (t *tally) refusal(stores []Store, failures []error) *Refusal {
	refusal := &Refusal{}
	// Stores answer in any order, and the message must not vary with it.
	slices.SortFunc(t.rejected, func(a, b Refusal) int { return strings.Compare(a.Error(), b.Error()) })
	for _, rejected := range t.rejected {
		refusal.add(rejected.Cause, "%s", rejected.Details[0])
	}
	searched := []string{"the signature ConfigMaps"}
	for i, store := range stores {
		if egress.IsDNSFailure(failures[i]) {
			refusal.add(DNSFailure, "the store %s was not asked: %.500v", store, failures[i])
		} else if failures[i] != nil {
			refusal.add(StoreUnreachable, "cannot read the store %s: %.500v", store, failures[i])
		} else {
			searched = append(searched, store.String())
		}
	}
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(t.required)), func(name string) bool { return t.byRequired[name] != nil })
	if len(missing) == 0 {
		missing = []string{"a trusted key"}
	}
	refusal.add(NoSignature, "found no valid signature of %s by %s in %s", t.digest, strings.Join(missing, ", "), strings.Join(searched, ", "))
	refusal.Details = append(refusal.Details, t.unusable...)
	return refusal
}
