package text

import (
	"fmt"
	"io"
	"unicode/utf8"
)

// Escaper is a writer that passes on nothing that a terminal would act on, except line breaks and
// tabs. It writes a control character as \uXXXX, so JSON keeps its meaning. Bytes that are not
// UTF-8 become U+FFFD, so each write must hold whole characters.
type Escaper struct{ Out io.Writer }

// Write makes one write to Out.
func (e Escaper) Write(p []byte) (int, error) {
	escaped := make([]byte, 0, len(p))
	for _, r := range string(p) {
		if isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	if _, err := e.Out.Write(escaped); err != nil {
		return 0, err
	}
	return len(p), nil
}
