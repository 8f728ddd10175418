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

// Input is what verification depends on.
type Input struct {
	// Policy is that of the current release, or nil if it has none.
	Policy *Policy
	Trust  settings.Trust
	// InCluster are the digest's signatures that ConfigMaps hold.
	InCluster [][]byte
	// Stores, unless nil, replace the policy's.
	Stores []Store
	Egress egress.Config
}

// Outcome says on what grounds a release is trusted.
type Outcome struct {
	// Signatures are those that verified. There are none for a trusted digest.
	Signatures [][]byte
	// Note is for the history, if the administrator's trust was needed.
	Note string
}

// Verify returns why digest is trusted, or else a *Refusal. Stores are
// searched in parallel, and only if the cluster itself holds too little.
func Verify(ctx context.Context, digest string, in Input) (Outcome, error) {
	if !IsDigest(digest) {
		return Outcome{}, &Refusal{NoDigest, []string{"only a pull spec that ends in @sha256:DIGEST can be signed"}}
	}
	t := newTally(digest, in)
	for _, signature := range in.InCluster {
		t.consider(signature)
	}
	if outcome, ok := t.byPolicy(); ok {
		return outcome, nil
	}
	if outcome, ok := t.byAdministrator(); ok {
		return outcome, nil
	}
	if i := slices.IndexFunc(in.Trust.Digests, func(d settings.Digest) bool { return d.Digest == digest }); i >= 0 {
		note := fmt.Sprintf("No signature was checked, as %s %s trusts the digest %s. %s", settings.Kind, settings.Name, digest, in.Trust.Digests[i].Reason)
		return Outcome{Note: strings.TrimSpace(note)}, nil
	}
	if len(t.required)+len(t.extra) == 0 {
		return Outcome{}, &Refusal{NoKeys, append([]string{fmt.Sprintf("the current release names no signing key; trust a key or this digest in %s %s", settings.Kind, settings.Name)}, t.unusable...)}
	}

	stores := in.stores()
	failures := t.search(ctx, stores, in.Egress)
	if outcome, ok := t.byPolicy(); ok {
		return outcome, nil
	}
	if outcome, ok := t.byAdministrator(); ok {
		return outcome, nil
	}
	return Outcome{}, t.refusal(stores, failures)
}

func (in Input) stores() []Store {
	stores := slices.Clone(in.Stores)
	if in.Stores == nil && in.Policy != nil {
		stores = slices.Clone(in.Policy.stores)
	}
	for _, store := range in.Trust.SignatureStores {
		stores = append(stores, Store{URL: store.URL, CA: store.CA})
	}
	return stores
}

// tally keeps track of which keyrings the signatures seen so far satisfy.
type tally struct {
	digest          string
	required, extra map[string]openpgp.EntityList
	// unusable has an error for each of the administrator's keys that cannot be read.
	unusable []string

	byRequired, byExtra map[string][]byte
	rejected            []Refusal
}

func newTally(digest string, in Input) *tally {
	t := &tally{digest: digest, extra: map[string]openpgp.EntityList{}, byRequired: map[string][]byte{}, byExtra: map[string][]byte{}}
	if in.Policy != nil {
		t.required = in.Policy.keyrings
	}
	for _, key := range in.Trust.Keys {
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

func (t *tally) byPolicy() (Outcome, bool) {
	var outcome Outcome
	for _, name := range slices.Sorted(maps.Keys(t.byRequired)) {
		outcome.Signatures = append(outcome.Signatures, t.byRequired[name])
	}
	return outcome, len(t.required) > 0 && len(t.byRequired) == len(t.required)
}

func (t *tally) byAdministrator() (Outcome, bool) {
	if len(t.byExtra) == 0 {
		return Outcome{}, false
	}
	name := slices.Min(slices.Collect(maps.Keys(t.byExtra)))
	return Outcome{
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
		if failures[i] != nil {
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
