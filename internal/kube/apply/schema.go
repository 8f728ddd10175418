package apply

import (
	"regexp"
	"strings"
)

// The server refuses a manifest that does not fit its schema with a bare 500, so these errors are
// told apart by their text.
const schemaMismatchPrefix = "failed to create typed patch object"

var (
	unknownField = regexp.MustCompile(`(?m)(?:\): |patch object: |^\s+)(\..*): field not declared in schema$`)
	wrappedValue = regexp.MustCompile(`&value\.valueUnstructured\{Value:([^{}]*)\}`)
	listKey      = regexp.MustCompile(`^\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]`)
)

func isSchemaMismatch(err error) bool {
	return isServerError(err) && strings.Contains(err.Error(), schemaMismatchPrefix)
}

func hasDuplicateKeys(err error) bool {
	return isSchemaMismatch(err) && strings.Contains(err.Error(), "duplicate entries for key")
}

// unknownFields returns paths such as .spec.containers[name="a"].colour.
func unknownFields(err error) []string {
	if !isSchemaMismatch(err) {
		return nil
	}
	var paths []string
	for _, match := range unknownField.FindAllStringSubmatch(err.Error(), -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// dropField removes the field at a path, from every item of each list on the way.
func dropField(value any, path string) (dropped bool) {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			rest, ok := strings.CutPrefix(path, "."+name)
			if ok && rest == "" {
				delete(v, name)
				return true
			}
			dropped = ok && dropField(child, rest) || dropped
		}
	case []any:
		if key := listKey.FindString(path); key != "" {
			for _, item := range v {
				dropped = dropField(item, path[len(key):]) || dropped
			}
		}
	}
	return dropped
}
