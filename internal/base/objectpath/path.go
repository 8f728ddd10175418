// Package objectpath reads the paths with which people name a field of an object, such as
// spec.containers[name=main].resources or metadata.annotations["example.com/owner"], and follows them.
package objectpath

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Step is a field of a map, or with IsItem the first item of a list whose field Name has Value.
type Step struct {
	Name, Value string
	IsItem      bool
}

// Path leads to a field or to a list's item.
type Path []Step

var (
	fieldStep = regexp.MustCompile(`^(?:\.([^\s.\[\]"'*=]+)|\.?\["([^"]+)"\]|\.?\['([^']+)'\])`)
	itemStep  = regexp.MustCompile(`^\[(\w+)=(?:"([^"]*)"|'([^']*)'|([^\]"'=,*]+))\]`)
)

// Parse reads a path.
func Parse(text string) (Path, error) {
	var path Path
	for rest := "." + strings.TrimPrefix(text, "."); rest != ""; {
		if match := fieldStep.FindStringSubmatch(rest); match != nil {
			path, rest = append(path, Step{Name: strings.Join(match[1:], "")}), rest[len(match[0]):]
		} else if match := itemStep.FindStringSubmatch(rest); match != nil && !path[len(path)-1].IsItem {
			path, rest = append(path, Step{Name: match[1], Value: strings.Join(match[2:], ""), IsItem: true}), rest[len(match[0]):]
		} else {
			return nil, fmt.Errorf(`%q is not a path such as spec.replicas, spec.containers[name=main].env or metadata.annotations["example.com/owner"]`, text)
		}
	}
	return path, nil
}

// Fields returns the path through some fields.
func Fields(names ...string) (path Path) {
	for _, name := range names {
		path = append(path, Step{Name: name})
	}
	return path
}

// Item returns the step to the item whose field has a value.
func Item(name string, value any) Step {
	return Step{Name: name, Value: fmt.Sprint(value), IsItem: true}
}

// Contains reports whether another path leads to the same place or below it.
func (p Path) Contains(other Path) bool {
	return len(other) >= len(p) && slices.Equal(p, other[:len(p)])
}

// Selects reports whether the step is for an item, and an item is such a one.
func (s Step) Selects(item any) bool {
	fields, _ := item.(map[string]any)
	value, given := fields[s.Name]
	return s.IsItem && given && fmt.Sprint(value) == s.Value
}

// Get returns what a decoded object has at the path.
func (p Path) Get(value any) (_ any, found bool) {
	for _, step := range p {
		if step.IsItem {
			items, _ := value.([]any)
			i := slices.IndexFunc(items, step.Selects)
			if i < 0 {
				return nil, false
			}
			value = items[i]
			continue
		}
		fields, _ := value.(map[string]any)
		if value, found = fields[step.Name]; !found {
			return nil, false
		}
	}
	return value, true
}

// Item returns the path of the last list item that p goes through on its way. It is empty if there is none.
func (p Path) Item() Path {
	for i := len(p) - 2; i >= 0; i-- {
		if p[i].IsItem {
			return p[:i+1]
		}
	}
	return nil
}

// Set gives an object a value at the path, and adds the maps, lists and items that lead to it.
func (p Path) Set(object map[string]any, value any) { p.set(object, value) }

func (p Path) set(parent, value any) any {
	if len(p) == 0 {
		return value
	}
	step := p[0]
	if step.IsItem {
		items, _ := parent.([]any)
		i := slices.IndexFunc(items, step.Selects)
		if i < 0 {
			return append(items, p[1:].set(nil, value))
		}
		items[i] = p[1:].set(items[i], value)
		return items
	}
	fields, _ := parent.(map[string]any)
	if fields == nil {
		fields = map[string]any{}
	}
	fields[step.Name] = p[1:].set(fields[step.Name], value)
	return fields
}

// Remove takes what is at the path out of an object.
func (p Path) Remove(object map[string]any) {
	above, last := p[:len(p)-1], p[len(p)-1]
	switch parent, _ := above.Get(object); parent := parent.(type) {
	case map[string]any:
		if !last.IsItem {
			delete(parent, last.Name)
		}
	case []any:
		if i := slices.IndexFunc(parent, last.Selects); i >= 0 {
			above.Set(object, slices.Delete(parent, i, i+1))
		}
	}
}
