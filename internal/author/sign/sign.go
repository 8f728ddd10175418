// Package sign signs release images with OpenPGP keys, and publishes the signatures.
package sign

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/openpgp"        //nolint:staticcheck // What the verifier reads.
	"golang.org/x/crypto/openpgp/armor"  //nolint:staticcheck // What the verifier reads.
	"golang.org/x/crypto/openpgp/packet" //nolint:staticcheck // What the verifier reads.

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

// Signer signs release images.
type Signer struct {
	entity *openpgp.Entity
	public string
}

// GenerateSigner makes a key that exists only in memory, for samples and tests.
func GenerateSigner(name string) (*Signer, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	user := packet.NewUserId(name, "", "")
	if user == nil {
		return nil, fmt.Errorf("%q cannot name a key", name)
	}
	const sha256ID = 8 // RFC 4880, section 9.4.
	private := packet.NewECDSAPrivateKey(time.Now(), key)
	self := &packet.Signature{
		CreationTime: private.CreationTime, SigType: packet.SigTypePositiveCert, PubKeyAlgo: private.PubKeyAlgo, IssuerKeyId: &private.KeyId,
		Hash: crypto.SHA256, PreferredHash: []uint8{sha256ID}, FlagsValid: true, FlagSign: true, FlagCertify: true,
	}
	if err := self.SignUserId(user.Id, &private.PublicKey, private, nil); err != nil {
		return nil, err
	}
	entity := &openpgp.Entity{
		PrimaryKey: &private.PublicKey, PrivateKey: private,
		Identities: map[string]*openpgp.Identity{user.Id: {Name: user.Id, UserId: user, SelfSignature: self}},
	}
	var public strings.Builder
	w, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(entity.Serialize(w), w.Close()); err != nil {
		return nil, err
	}
	return &Signer{entity: entity, public: public.String() + "\n"}, nil
}

// PublicKey returns the armored public key.
func (s *Signer) PublicKey() string { return s.public }

// Sign returns the signature of a pull spec that has a digest.
func (s *Signer) Sign(image string) ([]byte, error) {
	var c signature.Claim
	c.Critical.Type = "atomic container signature"
	c.Critical.Identity.Reference = image
	c.Optional.Creator = "cluster-version-operator"
	if _, c.Critical.Image.Digest, _ = strings.Cut(image, "@"); !signature.IsDigest(c.Critical.Image.Digest) {
		return nil, fmt.Errorf("%s cannot be signed, as it does not end in @sha256:DIGEST", image)
	}
	var signed bytes.Buffer
	w, err := openpgp.Sign(&signed, s.entity, &openpgp.FileHints{IsBinary: true}, nil)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(w).Encode(c), w.Close())
	return signed.Bytes(), err
}
