package signature

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// ClaimType is the one type of claim that there is.
const ClaimType = "atomic container signature"

// Claim is the signed content of a signature.
type Claim struct {
	Critical struct {
		Type  string `json:"type"`
		Image struct {
			Digest string `json:"docker-manifest-digest"`
		} `json:"image"`
		Identity struct {
			Reference string `json:"docker-reference"`
		} `json:"identity"`
	} `json:"critical"`
	Optional struct {
		Creator   string `json:"creator"`
		Timestamp int64  `json:"timestamp,omitempty"`
	} `json:"optional"`
}

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// IsDigest reports whether text is a digest that can be signed.
func IsDigest(text string) bool { return digestPattern.MatchString(text) }

// checkClaim refuses content that does not vouch for digest. Like upstream, it allows no unknown field.
func checkClaim(content []byte, digest string) *Refusal {
	var claim Claim
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&claim)
	switch attested := claim.Critical.Image.Digest; {
	case attested != "" && attested != digest:
		return refuse(OtherDigest, "a signature attests %.80q", attested)
	case err != nil, attested == "", claim.Critical.Type != ClaimType, claim.Critical.Identity.Reference == "":
		return refuse(InvalidSignature, "a signature by a trusted key is not an %s", ClaimType)
	}
	return nil
}
