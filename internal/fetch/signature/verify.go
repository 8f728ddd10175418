package signature

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openshift/library-go/pkg/verify"
	"github.com/openshift/library-go/pkg/verify/store/memory"
	"golang.org/x/crypto/openpgp" //nolint:staticcheck // library-go's verifier takes this package's keys.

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

// Cause says in a few words why a release is not trusted.
type Cause string

// The causes of a refusal.
const (
	NoDigest         Cause = "no digest"
	NoKeys           Cause = "no keys"
	StoreUnreachable Cause = "store unreachable"
	NoSignature      Cause = "no signature"
	UnknownKey       Cause = "unknown key"
	OtherDigest      Cause = "signature for another digest"
	InvalidSignature Cause = "invalid signature"
)

// Refusal is the error for a release that is not trusted.
type Refusal struct {
	Cause   Cause
	Details []string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the release cannot be verified (%s): %s", r.Cause, strings.Join(r.Details, "; "))
}

// add records a detail. The first cause stands.
func (r *Refusal) add(cause Cause, format string, args ...any) {
	if r.Cause == "" {
		r.Cause = cause
	}
	if detail := fmt.Sprintf(format, args...); !slices.Contains(r.Details, detail) {
		r.Details = append(r.Details, detail)
	}
}

// Verify returns why digest is trusted, or else a *Refusal. Stores are
// searched in parallel, and only if the cluster itself holds too little.
func Verify(ctx context.Context, digest string, in Input) (Outcome, error) {
	if !IsDigest(digest) {
		return Outcome{}, &Refusal{NoDigest, []string{"only a pull spec that ends in @sha256:DIGEST can be signed"}}
	}
	j := newJudge(digest, in)
	for _, signature := range in.InCluster {
		j.consider(ctx, signature)
	}
	if outcome, ok := j.byPolicy(); ok {
		return outcome, nil
	}
	if outcome, ok := j.byAdministrator(); ok {
		return outcome, nil
	}
	if i := slices.IndexFunc(in.Trust.Digests, func(d settings.Digest) bool { return d.Digest == digest }); i >= 0 {
		note := fmt.Sprintf("No signature was checked, as %s %s trusts the digest %s. %s", settings.Kind, settings.Name, digest, in.Trust.Digests[i].Reason)
		return Outcome{Note: strings.TrimSpace(note)}, nil
	}
	if len(j.required)+len(j.extra) == 0 {
		return Outcome{}, &Refusal{NoKeys, append([]string{fmt.Sprintf("the current release names no signing key; trust a key or this digest in %s %s", settings.Kind, settings.Name)}, j.unusable...)}
	}

	stores := in.stores()
	failures := j.search(ctx, stores, in.Egress)
	if outcome, ok := j.byPolicy(); ok {
		return outcome, nil
	}
	if outcome, ok := j.byAdministrator(); ok {
		return outcome, nil
	}
	return Outcome{}, j.refusal(stores, failures)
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

// judge keeps track of which keyrings the signatures seen so far satisfy.
type judge struct {
	digest          string
	required, extra map[string]openpgp.EntityList
	// unusable has an error for each of the administrator's keys that cannot be read.
	unusable []string

	byRequired, byExtra map[string][]byte
	rejected            []Refusal
}

func newJudge(digest string, in Input) *judge {
	j := &judge{digest: digest, extra: map[string]openpgp.EntityList{}, byRequired: map[string][]byte{}, byExtra: map[string][]byte{}}
	if in.Policy != nil {
		j.required = in.Policy.keyrings
	}
	for _, key := range in.Trust.Keys {
		if keyring, err := ParseKeyring(key.PublicKey); err != nil {
			j.unusable = append(j.unusable, fmt.Sprintf("the key %q in %s %s is ignored, as %v", key.Name, settings.Kind, settings.Name, err))
		} else {
			j.extra[key.Name] = keyring
		}
	}
	return j
}

// search considers what the stores hold, until it suffices. It returns each store's error.
func (j *judge) search(ctx context.Context, stores []Store, route egress.Config) []error {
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
			err := store.each(ctx, j.digest, route, func(signature []byte) { events <- event{signature: signature} })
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
		j.consider(ctx, e.signature)
		if _, ok := j.byPolicy(); ok || len(j.byExtra) > 0 {
			break
		}
	}
	return failures
}

// consider lets library-go's verifier decide whether a signature counts.
func (j *judge) consider(ctx context.Context, signature []byte) {
	var all openpgp.EntityList
	for _, keyring := range slices.Concat(slices.Collect(maps.Values(j.required)), slices.Collect(maps.Values(j.extra))) {
		all = append(all, keyring...)
	}
	if cause, detail := screen(signature, all, j.digest); cause != "" {
		j.rejected = append(j.rejected, Refusal{cause, []string{detail}})
		return
	}
	counted := false
	count := func(keyrings map[string]openpgp.EntityList, into map[string][]byte) {
		for name, keyring := range keyrings {
			store := &memory.Store{Data: map[string][][]byte{j.digest: {signature}}}
			if verify.NewReleaseVerifier(map[string]openpgp.EntityList{name: keyring}, store).Verify(ctx, j.digest) == nil {
				into[name], counted = signature, true
			}
		}
	}
	count(j.required, j.byRequired)
	count(j.extra, j.byExtra)
	if !counted {
		j.rejected = append(j.rejected, Refusal{InvalidSignature, []string{"a signature by a trusted key has expired, or is not an atomic container signature"}})
	}
}

// screen names what is plainly wrong with a signature. It also keeps one that
// unpacks to a huge size from the verifier, which reads it whole.
func screen(signature []byte, keys openpgp.EntityList, digest string) (Cause, string) {
	message, err := openpgp.ReadMessage(bytes.NewReader(signature), keys, nil, nil)
	if err != nil || !message.IsSigned {
		return InvalidSignature, "a signature is damaged, or is not a signed OpenPGP message"
	}
	if message.SignedBy == nil {
		return UnknownKey, fmt.Sprintf("a signature is by the key %016X, which is not trusted", message.SignedByKeyId)
	}
	body, err := io.ReadAll(egress.Limit(message.UnverifiedBody, maxSignatureBytes))
	if err != nil || message.SignatureError != nil {
		return InvalidSignature, fmt.Sprintf("a signature that claims the key %016X is damaged or forged", message.SignedByKeyId)
	}
	var signed Claim
	if json.Unmarshal(body, &signed) == nil && signed.Critical.Image.Digest != digest {
		return OtherDigest, fmt.Sprintf("a signature attests %.80q", signed.Critical.Image.Digest)
	}
	return "", ""
}

func (j *judge) byPolicy() (Outcome, bool) {
	var outcome Outcome
	for _, name := range slices.Sorted(maps.Keys(j.byRequired)) {
		outcome.Signatures = append(outcome.Signatures, j.byRequired[name])
	}
	return outcome, len(j.required) > 0 && len(j.byRequired) == len(j.required)
}

func (j *judge) byAdministrator() (Outcome, bool) {
	if len(j.byExtra) == 0 {
		return Outcome{}, false
	}
	name := slices.Min(slices.Collect(maps.Keys(j.byExtra)))
	return Outcome{
		Signatures: [][]byte{j.byExtra[name]},
		Note:       fmt.Sprintf("The signature was verified with the key %q, which %s %s trusts.", name, settings.Kind, settings.Name),
	}, true
}

func (j *judge) refusal(stores []Store, failures []error) *Refusal {
	refusal := &Refusal{}
	// Stores answer in any order, and the message must not vary with it.
	slices.SortFunc(j.rejected, func(a, b Refusal) int { return strings.Compare(a.Error(), b.Error()) })
	for _, rejected := range j.rejected {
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
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(j.required)), func(name string) bool { return j.byRequired[name] != nil })
	if len(missing) == 0 {
		missing = []string{"a trusted key"}
	}
	refusal.add(NoSignature, "found no valid signature of %s by %s in %s", j.digest, strings.Join(missing, ", "), strings.Join(searched, ", "))
	refusal.Details = append(refusal.Details, j.unusable...)
	return refusal
}
