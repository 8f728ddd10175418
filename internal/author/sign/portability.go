package sign

import (
	"crypto"
	"fmt"
	"slices"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Warning says that other operators cannot check this signer's signatures, or is empty if they can.
func (s *Signer) Warning() string { return portabilityWarning(s.entity) }

// portabilityWarning is empty for a key that golang.org/x/crypto/openpgp reads. Upstream's operator
// and this project's first release use that library, which drops a whole key for one part that it does not know.
func portabilityWarning(entity *openpgp.Entity) string {
	var reasons []string
	if kind := UnportableKind(entity.PrimaryKey); kind != "" {
		reasons = append(reasons, "it is "+kind)
	}
	var selfSignatures []*packet.Signature
	for _, identity := range entity.Identities {
		selfSignatures = append(selfSignatures, identity.Signatures...)
	}
	for _, subkey := range entity.Subkeys {
		selfSignatures = append(selfSignatures, subkey.Sig)
		if kind := UnportableKind(subkey.PublicKey); kind != "" {
			reasons = append(reasons, "one of its subkeys is "+kind)
		}
	}
	for _, signature := range selfSignatures {
		switch {
		case signature.Hash == crypto.SHA3_256 || signature.Hash == crypto.SHA3_512:
			reasons = append(reasons, "it is certified with SHA-3")
		case signature.Version != 4 || !slices.Contains(portableAlgorithms, signature.PubKeyAlgo):
			reasons = append(reasons, "it is certified by a key of a newer kind, which `gpg --export-options export-minimal` leaves out")
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	return fmt.Sprintf("upstream's operator, and the first release of this one, cannot read the key %X, because %s; %s", entity.PrimaryKey.Fingerprint, reasons[0], keyAdvice)
}

var portableAlgorithms = []packet.PublicKeyAlgorithm{
	packet.PubKeyAlgoRSA, packet.PubKeyAlgoRSASignOnly, packet.PubKeyAlgoRSAEncryptOnly, packet.PubKeyAlgoDSA, packet.PubKeyAlgoElGamal,
	packet.PubKeyAlgoECDSA, packet.PubKeyAlgoECDH,
}

// UnportableKind describes a key that the older library does not know, and is empty for any other.
func UnportableKind(key *packet.PublicKey) string {
	curve, err := key.Curve()
	switch {
	case key.Version != 4:
		return fmt.Sprintf("a version %d key", key.Version)
	case slices.Contains([]packet.PublicKeyAlgorithm{packet.PubKeyAlgoEdDSA, packet.PubKeyAlgoEd25519, packet.PubKeyAlgoEd448}, key.PubKeyAlgo):
		return "an EdDSA key"
	case err == nil && !slices.Contains([]packet.Curve{packet.CurveNistP256, packet.CurveNistP384, packet.CurveNistP521}, curve):
		return fmt.Sprintf("a key on the curve %s", curve)
	case !slices.Contains(portableAlgorithms, key.PubKeyAlgo):
		return fmt.Sprintf("a key of the algorithm %d", key.PubKeyAlgo)
	}
	return ""
}
