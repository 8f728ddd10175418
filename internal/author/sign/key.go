package sign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/crypto/openpgp"                  //nolint:staticcheck // What the verifier reads.
	"golang.org/x/crypto/openpgp/armor"            //nolint:staticcheck // What the verifier reads.
	pgperrors "golang.org/x/crypto/openpgp/errors" //nolint:staticcheck // What the verifier reads.
	"golang.org/x/crypto/openpgp/packet"           //nolint:staticcheck // What the verifier reads.

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

// ErrPassphrase is the error for a protected key when no passphrase is given.
var ErrPassphrase = errors.New("the key is protected by a passphrase")

const usableKeys = "the verifier takes only version 4 keys of RSA, or of ECDSA on a NIST curve, with no subkey of another kind " +
	"(make one with `gpg --quick-generate-key NAME rsa4096 sign never`)"

// CheckPublicKey returns why text is not fit to publish as a release's trusted key.
func CheckPublicKey(text string) error {
	if strings.Contains(text, "PRIVATE KEY") {
		return errors.New("it holds a secret key, which must not be published; give the output of `gpg --armor --export`")
	}
	if !strings.Contains(text, "-----BEGIN PGP PUBLIC KEY BLOCK-----") {
		return errors.New("it is not an armored OpenPGP public key; give the output of `gpg --armor --export`")
	}
	if _, err := signature.ParseKeyring(text); err != nil {
		return fmt.Errorf("%w; %s", err, usableKeys)
	}
	return nil
}

// LoadSigner reads one secret key, armored or binary. It refuses a key whose signatures the
// verifier would not accept.
func LoadSigner(key, passphrase []byte, now time.Time) (*Signer, error) {
	var packets io.Reader = bytes.NewReader(key)
	if start := bytes.Index(key, []byte("-----BEGIN PGP")); start >= 0 {
		block, err := armor.Decode(bytes.NewReader(key[start:]))
		if err != nil {
			return nil, fmt.Errorf("its armor is damaged: %w", err)
		}
		packets = block.Body
	}
	keyring, err := openpgp.ReadKeyRing(packets)
	if _, unsupported := errors.AsType[pgperrors.UnsupportedError](err); unsupported {
		return nil, fmt.Errorf("the key cannot be used (%w): %s", err, usableKeys)
	}
	switch {
	case err != nil || len(keyring) == 0:
		return nil, errors.New("it is not an OpenPGP key; give the output of `gpg --armor --export-secret-keys NAME`")
	case len(keyring) > 1:
		return nil, fmt.Errorf("it holds %d keys; export only the one to sign with", len(keyring))
	case keyring[0].PrivateKey == nil:
		return nil, errors.New("it is a public key; give the output of `gpg --armor --export-secret-keys NAME`")
	}
	entity := keyring[0]
	if err := checkValid(entity, now); err != nil {
		return nil, err
	}
	if err := unlock(entity, passphrase); err != nil {
		return nil, err
	}
	var public strings.Builder
	w, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(entity.Serialize(w), w.Close()); err != nil {
		return nil, err
	}
	signer := &Signer{entity: entity, public: public.String() + "\n"}
	const trial = "sha256:0000000000000000000000000000000000000000000000000000000000000000"
	signed, err := signer.Sign("trial.invalid/release@" + trial)
	if err != nil {
		return nil, fmt.Errorf("the key cannot sign (%w): %s", err, usableKeys)
	}
	if !signer.Made(signed, trial) {
		return nil, fmt.Errorf("the verifier rejects this key's signatures: %s", usableKeys)
	}
	return signer, nil
}

func checkValid(entity *openpgp.Entity, now time.Time) error {
	if len(entity.Revocations) > 0 {
		return errors.New("the key is revoked")
	}
	for _, identity := range entity.Identities {
		if lifetime := identity.SelfSignature.KeyLifetimeSecs; lifetime != nil && *lifetime > 0 {
			if end := entity.PrimaryKey.CreationTime.Add(time.Duration(*lifetime) * time.Second); end.Before(now) {
				return fmt.Errorf("the key expired on %s", end.UTC().Format(time.DateOnly))
			}
		}
	}
	return nil
}

func unlock(entity *openpgp.Entity, passphrase []byte) error {
	keys := []*packet.PrivateKey{entity.PrivateKey}
	for _, subkey := range entity.Subkeys {
		keys = append(keys, subkey.PrivateKey)
	}
	for _, key := range keys {
		switch {
		case key == nil || !key.Encrypted:
		case len(passphrase) == 0:
			return ErrPassphrase
		case key.Decrypt(passphrase) != nil:
			return errors.New("the passphrase is wrong")
		}
	}
	return nil
}

// Fingerprint returns that of the signer's primary key, in hexadecimal.
func (s *Signer) Fingerprint() string { return fmt.Sprintf("%X", s.entity.PrimaryKey.Fingerprint) }

// Made reports whether the verifier, trusting this signer alone, accepts a signature of a digest.
func (s *Signer) Made(signed []byte, digest string) bool {
	trust := settings.Trust{Keys: []settings.Key{{Name: "signer", PublicKey: s.public}}}
	_, err := signature.Verify(context.Background(), digest, signature.Input{Trust: trust, InCluster: [][]byte{signed}}) // There is no store to wait for.
	return err == nil
}
