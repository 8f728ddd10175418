package manifestfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"
)

// alteredByYAML matches the characters that JSON allows in a string, and that a YAML parser refuses
// or takes for a line break.
var alteredByYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{2028}\x{2029}\x{feff}\x{fffe}\x{ffff}]`)

// EscapeForYAML returns JSON that means the same to a YAML parser.
func EscapeForYAML(content []byte) []byte {
	// The pattern is slow on a large CRD, and most content is plain ASCII.
	if !bytes.ContainsFunc(content, func(r rune) bool { return r >= 0x7f }) {
		return content
	}
	return alteredByYAML.ReplaceAllFunc(content, func(character []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(character)[0])
	})
}

// ToYAML encodes a value as YAML. Use it in place of yaml.Marshal, which alters or refuses those characters.
func ToYAML(value any) ([]byte, error) {
	content, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(EscapeForYAML(content))
}
