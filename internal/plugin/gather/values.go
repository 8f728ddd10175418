package gather

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
)

const (
	// A value shorter than minLength cannot be told from other text. One shorter than wordLength is
	// recognized only as a whole word. Of a longer one, any pieceLength bytes are, as messages get cut.
	minLength, wordLength, pieceLength = 4, 8, 16
	maxPieces                          = 1 << 20
	withheld                           = "(withheld)"
)

// values are the parameter and environment values that must not be shown.
type values struct {
	pieces map[string]bool
	// starts has the first minLength bytes of each piece, which spares most look-ups.
	starts map[string]bool
	// public are names and releases that the file gives anyway, and their pieces.
	public map[string]bool
	// unknown is set if some values could not be learned. keepText has texts kept even so.
	unknown, keepText bool
}

func newValues(keepText bool) *values {
	return &values{pieces: map[string]bool{}, starts: map[string]bool{}, public: map[string]bool{}, keepText: keepText}
}

func piecesOf(value string) (pieces []string) {
	for i := 0; i == 0 || i+pieceLength <= len(value); i++ {
		pieces = append(pieces, value[i:min(i+pieceLength, len(value))])
	}
	return pieces
}

// allow keeps names in view that an environment variable merely repeats. It must come before learn.
func (v *values) allow(names ...string) {
	for _, name := range names {
		v.public[name] = true
		for _, piece := range piecesOf(name) {
			v.public[piece] = true
		}
	}
}

// learn adds a value in the forms in which it may be quoted. A parameter's is hidden even if it is public.
func (v *values) learn(value string, parameter bool) {
	if len(value) < minLength || slices.Contains([]string{"true", "false", "unknown"}, strings.ToLower(value)) || v.public[value] && !parameter {
		return
	}
	for _, form := range append(redact.Forms(value), base64.RawStdEncoding.EncodeToString([]byte(value)), strings.Join(strings.Fields(value), " ")) {
		for _, piece := range piecesOf(form) {
			if v.full() {
				v.unknown = true
				return
			} else if len(piece) >= minLength && (parameter || !v.public[piece]) {
				v.pieces[piece], v.starts[piece[:minLength]] = true, true
			}
		}
	}
}

// full reports whether there are too many values to learn more.
func (v *values) full() bool { return len(v.pieces) >= maxPieces }

// learnAll adds every value within decoded JSON. In a patch, a name only says which item of a list is meant.
func (v *values) learnAll(value any, parameter bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if parameter && len(key) >= wordLength {
				v.learn(key, false)
			}
			if parameter || key != "name" {
				v.learnAll(child, parameter)
			}
		}
	case []any:
		for _, item := range value {
			v.learnAll(item, parameter)
		}
	case nil:
	default:
		v.learn(fmt.Sprint(value), parameter)
	}
}

// learnCustomization adds the parameters and patches of a spec of the settings.
func (v *values) learnCustomization(spec any) {
	fields, _ := spec.(map[string]any)
	parameters, _ := fields["parameters"].(map[string]any)
	for _, value := range parameters {
		v.learnAll(value, true)
	}
	patches, _ := fields["patches"].([]any)
	for _, patch := range patches {
		fields, _ := patch.(map[string]any)
		v.learnAll(fields["patch"], false)
	}
}

// learnEnvironment adds the values of each field called env, wherever an object has one.
func (v *values) learnEnvironment(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			list, isList := child.([]any)
			switch {
			case key == "env" && isList:
				for _, variable := range list {
					if fields, ok := variable.(map[string]any); ok {
						variable = fields["value"]
					}
					v.learnAll(variable, false)
				}
			case key == "env":
				v.learnAll(child, false)
			case key != "managedFields":
				v.learnEnvironment(child)
			}
		}
	case []any:
		for _, item := range value {
			v.learnEnvironment(item)
		}
	}
}

// withholds reports whether texts are left out, because it is not known what to hide in them.
func (v *values) withholds() bool { return v.unknown && !v.keepText }

// text returns what may be shown of a text that could quote anything.
func (v *values) text(s string) string {
	if v.withholds() && s != "" && !v.public[s] {
		return withheld
	}
	return v.hide(s)
}

// hide replaces the known values in a text, and the passwords of URLs.
func (v *values) hide(s string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(s) && (s[i]|0x20 >= 'a' && s[i]|0x20 <= 'z' || s[i] >= '0' && s[i] <= '9')
	}
	var out strings.Builder
	hiddenTo := -1
	for i := range len(s) {
		if i+minLength <= len(s) && v.starts[s[i:i+minLength]] {
			for end := min(i+pieceLength, len(s)); end >= i+minLength; end-- {
				// In a quoted text, the letter of an escape such as \n is no part of the next word.
				isWord := (!inWord(i-1) || i > 1 && s[i-2] == '\\') && !inWord(end)
				if v.pieces[s[i:end]] && (end-i >= wordLength || isWord) {
					if i > hiddenTo {
						out.WriteString(redact.Placeholder)
					}
					hiddenTo = max(hiddenTo, end)
					break
				}
			}
		}
		if i >= hiddenTo {
			out.WriteByte(s[i])
		}
	}
	return redact.URLs(strings.ToValidUTF8(out.String(), string(utf8.RuneError)))
}
