// Package yamlpath names the places within an object of any kind, and finds them in its source.
package yamlpath

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
)

// Path leads to a field. Each step is a key, or a list index made by Index.
type Path []string

// Key returns the path of a field below p.
func (p Path) Key(keys ...string) Path { return slices.Concat(p, keys) }

// Index returns the path of an item of the list at p.
func (p Path) Index(i int) Path { return p.Key(fmt.Sprintf("[%d]", i)) }

// String gives the path as in spec.containers[0].image.
func (p Path) String() string { return strings.ReplaceAll(strings.Join(p, "."), ".[", "[") }

// Parse reverses String, for keys without dots.
func Parse(s string) Path { return strings.Split(strings.ReplaceAll(s, "[", ".["), ".") }

// At returns the path of the value that a JSON decoder has just read at offset. Unlike the
// decoder's own, it has list indexes and map keys.
func At(data []byte, offset int64) Path {
	decoder := json.NewDecoder(bytes.NewReader(data))
	var find func(Path) Path
	find = func(path Path) Path {
		token, err := decoder.Token()
		if err != nil || decoder.InputOffset() >= offset {
			return path
		}
		delim, nested := token.(json.Delim)
		for i := 0; nested && decoder.More(); i++ {
			next := path.Index(i)
			if delim == '{' {
				key, _ := decoder.Token()
				next = path.Key(fmt.Sprint(key))
			}
			if found := find(next); found != nil {
				return found
			}
		}
		if nested {
			_, _ = decoder.Token()
		}
		return nil
	}
	return find(Path{})
}

// Maps calls visit for every map within value, parents first and in a fixed order.
func Maps(value any, visit func(Path, map[string]any)) { walk(nil, value, visit) }

func walk(path Path, value any, visit func(Path, map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(path, v)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			walk(path.Key(key), v[key], visit)
		}
	case []any:
		for i, item := range v {
			walk(path.Index(i), item, visit)
		}
	}
}

// Strings replaces every string value within object by what change returns for it.
func Strings(object map[string]any, change func(Path, string) string) {
	var edit func(Path, any) any
	edit = func(path Path, value any) any {
		switch v := value.(type) {
		case string:
			return change(path, v)
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				v[key] = edit(path.Key(key), v[key])
			}
		case []any:
			for i := range v {
				v[i] = edit(path.Index(i), v[i])
			}
		}
		return value
	}
	edit(nil, object)
}

// Containers calls visit for each container of each pod spec in object, wherever its kind keeps those.
// A Secret has none, whatever its values look like.
func Containers(object map[string]any, visit func(Path, map[string]any)) {
	if redact.IsSecret(object) {
		return
	}
	Maps(object, func(path Path, m map[string]any) {
		if n := len(path); n >= 2 && strings.HasPrefix(path[n-1], "[") && (path[n-2] == "containers" || path[n-2] == "initContainers") {
			visit(path, m)
		}
	})
}

// Line returns the line, counted from 1, of the field in a YAML or JSON document. For a field that
// is absent it is that of the nearest parent. It is 0 if the document cannot be read.
func (p Path) Line(source []byte) int {
	var document yaml.Node
	if yaml.Unmarshal(source, &document) != nil || len(document.Content) == 0 {
		return 0
	}
	node := document.Content[0]
	line := node.Line
	for _, step := range p {
		key, value := child(node, step)
		if key == nil {
			break
		}
		node, line = value, key.Line
	}
	return line
}

func child(node *yaml.Node, step string) (key, value *yaml.Node) {
	switch node.Kind {
	case yaml.AliasNode:
		return child(node.Alias, step)
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(strings.Trim(step, "[]")); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i]
		}
	case yaml.MappingNode:
		for i := len(node.Content) - 2; i >= 0; i -= 2 { // Of repeated keys, the last counts.
			if node.Content[i].Value == step {
				return node.Content[i], node.Content[i+1]
			}
		}
	}
	return nil, nil
}
