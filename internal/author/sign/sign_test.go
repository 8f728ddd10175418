package sign_test

import (
	"bytes"
	"cmp"
	"crypto"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"golang.org/x/text/encoding/unicode"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/sign"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

var (
	digest = "sha256:" + strings.Repeat("a", 64)
	p256   = packet.Config{Algorithm: packet.PubKeyAlgoECDSA, Curve: packet.CurveNistP256}
	eddsa  = packet.Config{Algorithm: packet.PubKeyAlgoEdDSA}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

func newKey(config packet.Config) *openpgp.Entity {
	return must(openpgp.NewEntity("test", "", "", &config))
}

func export(key *openpgp.Entity) []byte {
	var secret bytes.Buffer
	check(key.SerializePrivateWithoutSigning(&secret, nil))
	return secret.Bytes()
}

// Each row was tried against the verifiers of upstream's operator and of the first release.
func TestWarnings(t *testing.T) {
	for title, c := range map[string]struct {
		config  packet.Config
		prepare func(*openpgp.Entity)
		want    string
	}{
		"RSA":       {},
		"P-256":     {config: p256},
		"P-521":     {config: packet.Config{Algorithm: packet.PubKeyAlgoECDSA, Curve: packet.CurveNistP521}},
		"EdDSA":     {config: eddsa, want: "it is an EdDSA key"},
		"Ed448":     {config: packet.Config{Algorithm: packet.PubKeyAlgoEd448}, want: "it is an EdDSA key"},
		"Brainpool": {config: packet.Config{Algorithm: packet.PubKeyAlgoECDSA, Curve: packet.CurveBrainpoolP256}, want: "curve BrainpoolP256"},
		"version 6": {config: packet.Config{V6Keys: true}, want: "a version 6 key"},
		"SHA-3":     {config: packet.Config{DefaultHash: crypto.SHA3_256}, want: "SHA-3"},
		"a subkey on Curve25519": {config: p256, want: "subkeys is a key on the curve Curve25519", prepare: func(key *openpgp.Entity) {
			check(key.AddEncryptionSubkey(&eddsa))
		}},
		"certified by an EdDSA key": {config: p256, want: "export-minimal", prepare: func(key *openpgp.Entity) {
			check(key.SignIdentity("test", newKey(eddsa), nil))
		}},
	} {
		key := newKey(c.config)
		if c.prepare != nil {
			c.prepare(key)
		}
		signer, err := sign.LoadSigner(export(key), nil, time.Now())
		if err != nil {
			t.Errorf("%s: %v", title, err)
			continue
		}
		ofPublicKey := strings.Join(must(sign.CheckPublicKey(signer.PublicKey())), "")
		if got := signer.Warning(); got != ofPublicKey || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, and %q for the public key; want %q", title, got, ofPublicKey, c.want)
		}
	}
	if warning := must(sign.GenerateSigner("test")).Warning(); warning != "" {
		t.Errorf("a generated key: %s", warning)
	}
}

func TestLoadSigner(t *testing.T) {
	locked, revoked, old := newKey(p256), newKey(p256), newKey(p256)
	check(locked.EncryptPrivateKeys([]byte("hunter2"), nil))
	check(revoked.RevokeKey(packet.KeyRetired, "", nil))
	self := old.PrimaryIdentity().SelfSignature
	self.FlagsValid, self.PreferredHash = false, []uint8{2} // SHA-1.
	check(self.SignUserId("test", old.PrimaryKey, old.PrivateKey, nil))
	var armored bytes.Buffer
	w := must(armor.Encode(&armored, openpgp.PrivateKeyType, nil))
	must(w.Write(export(newKey(p256))))
	check(w.Close())

	for title, c := range map[string]struct {
		key              []byte
		passphrase, want string
	}{
		"UTF-16":             {key: must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(armored.Bytes()))},
		"no usage and SHA-1": {key: export(old)},
		"a passphrase":       {key: export(locked), passphrase: "hunter2"},
		"no passphrase":      {key: export(locked), want: sign.ErrPassphrase.Error()},
		"a wrong passphrase": {key: export(locked), passphrase: "hunter3", want: "the passphrase is wrong"},
		"revoked":            {key: export(revoked), want: "revoked"},
		"two keys":           {key: append(export(old), export(locked)...), want: "holds 2 keys"},
		"cut short":          {key: armored.Bytes()[:200], want: "not an OpenPGP key"},
		"empty":              {want: "not an OpenPGP key"},
	} {
		_, err := sign.LoadSigner(c.key, []byte(c.passphrase), time.Now())
		if (err == nil) != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter")) {
			t.Errorf("%s: got %v, want %s", title, err, cmp.Or(c.want, "no error"))
		}
	}
	for want, text := range map[string]string{"secret key": armored.String(), "not an armored": "text", "not a usable": "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nAAAA\n"} {
		if _, err := sign.CheckPublicKey(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("as a public key: got %v, want %s", err, want)
		}
	}
}

func TestSignInto(t *testing.T) {
	dir, signer := t.TempDir(), must(sign.GenerateSigner("test"))
	if _, _, err := signer.SignInto(dir, "r:tag"); err == nil || !strings.Contains(err.Error(), "@sha256:DIGEST") {
		t.Errorf("a tag gave %v", err)
	}
	for _, wantAdded := range []bool{true, false} {
		file, added, err := signer.SignInto(dir, "r@"+digest)
		if err != nil || added != wantAdded || file != filepath.Join(dir, signature.Path(digest, 1)) || !signer.Made(must(os.ReadFile(file)), digest) {
			t.Errorf("got %s, added %t, %v", file, added, err)
		}
	}
	for n := 2; n <= signature.MaxPerStore+1; n++ {
		if _, _, err := must(sign.GenerateSigner("other")).SignInto(dir, "r@"+digest); (err != nil) != (n > signature.MaxPerStore) {
			t.Errorf("signature %d gave %v", n, err)
		}
	}
}
