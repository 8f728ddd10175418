package parameter

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Prefix starts every placeholder. With one more dollar sign before it, it stands for itself.
const Prefix = "${cvo."

const nameGrammar = `[A-Za-z][A-Za-z0-9_-]{0,62}`

var (
	// NamePattern matches the names that a parameter can have.
	NamePattern = regexp.MustCompile(`^` + nameGrammar + `$`)
	// The groups are the escape, the name and the suffix :text. A bare prefix matches too, as a mistake.
	placeholder = regexp.MustCompile(`(\$)\$\{cvo\.|\$\{cvo\.(?:(` + nameGrammar + `)(:text)?\})?`)
)

// Use is one placeholder in a manifest.
type Use struct {
	// Path leads to the string that holds it. An index is written as "[0]".
	Path []string
	Name string
	// Whole is set if the placeholder is the whole value, which then takes the parameter's type.
	Whole bool
	// InKey is set if it is in a key of the mapping at Path, where none can be.
	InKey bool
	// Err says why it cannot stand there. Name may be empty then.
	Err error
}

// Substitute replaces the placeholders in a decoded object, once: what it puts in is not looked at
// again. It returns every use, in a fixed order. One whose name is not among values stays as it is.
func Substitute(object map[string]any, values map[string]any) []Use {
	s := substitution{kind: (&unstructured.Unstructured{Object: object}).GroupVersionKind().GroupKind(), values: values}
	s.walk(nil, object)
	return s.uses
}

type substitution struct {
	kind   schema.GroupKind
	values map[string]any
	uses   []Use
}

func (s *substitution) walk(path []string, value any) any {
	switch v := value.(type) {
	case string:
		if strings.Contains(v, Prefix) {
			return s.replace(slices.Clone(path), v)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if strings.Contains(key, Prefix) {
				s.uses = append(s.uses, Use{Path: slices.Clone(path), InKey: true, Err: errors.New("a placeholder cannot be in a key")})
			}
			v[key] = s.walk(append(path, key), v[key])
		}
	case []any:
		for i := range v {
			v[i] = s.walk(append(path, index(i)), v[i])
		}
	}
	return value
}

func (s *substitution) replace(path []string, source string) any {
	var whole any
	text := placeholder.ReplaceAllStringFunc(source, func(found string) string {
		match := placeholder.FindStringSubmatch(found)
		if match[1] != "" {
			return Prefix
		}
		use := Use{Path: path, Name: match[2], Whole: found == source && match[3] == ""}
		use.Err = use.check(s.kind, source)
		s.uses = append(s.uses, use)
		value, known := s.values[use.Name]
		if use.Err != nil || !known {
			return found
		} else if use.Whole {
			whole = runtime.DeepCopyJSONValue(value)
		}
		return asText(value)
	})
	if whole != nil {
		return whole
	}
	return text
}

// asText writes a string as it is, and anything else as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return strings.TrimSuffix(out.String(), "\n")
}

// Field gives the use's path as in spec.containers[0].image.
func (u Use) Field() string { return strings.ReplaceAll(strings.Join(u.Path, "."), ".[", "[") }
