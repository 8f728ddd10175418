package text

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the bytes of a text file as UTF-8, with LF line ends. A byte order mark, which is
// dropped, says that they are UTF-16. Bytes without one stay as they are, for the parser to judge.
func Decode(data []byte) []byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders replace what is invalid, and never fail.
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data
}

// ReadFile reads a text file, and decodes it.
func ReadFile(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	return Decode(data), err
}
