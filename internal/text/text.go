// Package text makes other people's words safe to put in a status message or a terminal.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s on one line, without control characters, cut to at most limit bytes.
func Line(s string, limit int) string {
	return Clip(strings.Join(strings.Fields(Printable(s)), " "), limit)
}

// Printable replaces what a terminal would act on, keeping line breaks and tabs.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// Clip cuts s to at most limit bytes, on a character boundary, and marks the cut.
func Clip(s string, limit int) string {
	const mark = "..."
	if len(s) <= limit {
		return s
	}
	end := max(limit-len(mark), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + mark
}
