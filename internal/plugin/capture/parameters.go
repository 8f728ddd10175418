package capture

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

// guessRequiredParameters reads from the live objects the parameters without which nothing can be compared.
func (c *capture) guessRequiredParameters() {
	found := c.count(func(o *object) *unstructured.Unstructured { return o.live })
	c.guessed = map[string]json.RawMessage{}
	for _, p := range c.declared.Parameters {
		if value := found.winner(p.Name, nil); value != nil && !parameter.IsSet(p.Default) && !parameter.IsSet(c.Settings.Parameters[p.Name]) {
			c.guessed[p.Name], c.Settings.Parameters = value, with(c.Settings.Parameters, p.Name, value)
		}
	}
}

// visitGuesses gives visit each value of wanted that is the whole of a guessed parameter.
func (c *capture) visitGuesses(o *object, wanted *unstructured.Unstructured, visit func(any)) {
	c.readPlaceholders(o, wanted.Object, func(r reading) {
		if r.whole && c.guessed[r.name] != nil {
			visit(r.value)
		}
	})
}

// chooseParameters gives each parameter the value that the most objects need. Patches make up for the others.
func (c *capture) chooseParameters() {
	found := c.count(func(o *object) *unstructured.Unstructured { return o.wanted })
	for _, p := range c.declared.Parameters {
		current := c.Settings.Parameters[p.Name]
		if !parameter.IsSet(current) {
			current = p.Default
		}
		current = canonical(p, current)
		if value := found.winner(p.Name, current); value != nil && !slices.Equal(value, current) {
			// A value that some other manifest cannot take is left to patches as well.
			_ = c.try(func(s *settings.Customization) { s.Parameters = with(s.Parameters, p.Name, value) })
		}
	}
}

func with(values map[string]json.RawMessage, name string, value json.RawMessage) map[string]json.RawMessage {
	changed := map[string]json.RawMessage{}
	maps.Copy(changed, values)
	changed[name] = value
	return changed
}

// canonical returns a value in the one spelling that votes have, or nil if the parameter does not allow it.
func canonical(p parameter.Parameter, raw json.RawMessage) json.RawMessage {
	value, err := p.Decode(raw)
	if err != nil {
		return nil
	}
	raw, _ = json.Marshal(value) // It was decoded from JSON.
	return raw
}

// votes counts, for each parameter, the places that have each value.
type votes map[string]map[string]int

// winner returns the value with the most votes, or nil. A tie goes to the current one.
func (v votes) winner(name string, current json.RawMessage) (best json.RawMessage) {
	counts := v[name]
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if lead := counts[value] - counts[string(best)]; lead > 0 || lead == 0 && value == string(current) {
			best = json.RawMessage(value)
		}
	}
	return best
}

// count reads the parameters from a state of each object, and never from what is confidential.
func (c *capture) count(state func(*object) *unstructured.Unstructured) votes {
	found := votes{}
	for _, o := range c.objects {
		if state(o) == nil {
			continue
		}
		c.readPlaceholders(o, redact.Mark(state(o).Object), func(r reading) {
			p, _ := c.declared.Parameter(r.name)
			raw, _ := json.Marshal(r.value) // It was decoded from JSON.
			if text, _ := r.value.(string); !r.whole && p.Type != parameter.String {
				raw = []byte(text)
			}
			if raw = canonical(p, raw); raw == nil || isConfidential(r.value) || holdsPassword(r.value) {
				return
			} else if found[r.name] == nil {
				found[r.name] = map[string]int{}
			}
			found[r.name][string(raw)]++
		})
	}
	return found
}

// reading is what an object has in the place of a placeholder. Unless that is the whole value, it is text.
type reading struct {
	name  string
	value any
	whole bool
}

// mark surrounds a parameter's name in a manifest that is being read.
const mark = "\x00"

// readPlaceholders gives found what a state of an object has for each placeholder of its manifest.
func (c *capture) readPlaceholders(o *object, state map[string]any, found func(reading)) {
	if manifest, err := o.Manifest.Object(); err == nil && len(c.declared.Parameters) > 0 {
		reader{c.declared, found}.read(manifest.Object, state)
	}
}

type reader struct {
	declared parameter.Declarations
	found    func(reading)
}

func (r reader) read(template, value any) {
	switch template := template.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(template)) {
			r.read(template[key], asMap(value)[key])
		}
	case []any:
		items, _ := value.([]any)
		for i, item := range template {
			if text, isText := item.(string); isText && r.readText(text, items) {
				continue
			}
			if j := counterpart(template, i, items); j >= 0 {
				r.read(item, items[j])
			} else if fields := asMap(item); fields != nil && fields["name"] == nil && i < len(items) {
				r.read(item, items[i]) // Items are mostly added at the end.
			}
		}
	case string:
		text, isText := value.(string)
		if parts, whole := r.split(template); whole != "" && value != nil {
			r.found(reading{name: whole, value: value, whole: true})
		} else if isText && len(parts) > 1 && !r.readText(template, []any{text}) {
			for line := range strings.Lines(template) { // Other lines of a file may differ.
				r.readText(strings.TrimSuffix(line, "\n"), lines(text))
			}
		}
	}
}

func lines(text string) (all []any) {
	for line := range strings.Lines(text) {
		all = append(all, strings.TrimSuffix(line, "\n"))
	}
	return all
}

// split cuts a string into text and parameters' names, in turn. whole is the name of one that is the whole value.
func (r reader) split(template string) (parts []string, whole string) {
	if !strings.Contains(template, parameter.Prefix) {
		return nil, ""
	}
	marks := map[string]any{}
	for _, p := range r.declared.Parameters {
		marks[p.Name] = mark + p.Name + mark
	}
	holder := map[string]any{"": template}
	if uses := parameter.Substitute(holder, marks); len(uses) == 1 && uses[0].Whole {
		return nil, uses[0].Name
	}
	marked, _ := holder[""].(string)
	return strings.Split(marked, mark), ""
}

// readText reads the placeholders within a string, if exactly one of some values fits it, and in only one way.
func (r reader) readText(template string, values []any) bool {
	parts, _ := r.split(template)
	if len(parts) < 3 {
		return false
	}
	var literals []string
	for i := 0; i < len(parts); i += 2 {
		literals = append(literals, regexp.QuoteMeta(parts[i]))
	}
	greedy, err := regexp.Compile(`^` + strings.Join(literals, `(.*)`) + `$`)
	lazy, lazyErr := regexp.Compile(`^` + strings.Join(literals, `(.*?)`) + `$`)
	if err != nil || lazyErr != nil {
		return false
	}
	var matches [][]string
	for _, value := range values {
		if text, isText := value.(string); isText {
			if match := greedy.FindStringSubmatch(text); match != nil && slices.Equal(match, lazy.FindStringSubmatch(text)) {
				matches = append(matches, match[1:])
			}
		}
	}
	if len(matches) != 1 {
		return false
	}
	for i, text := range matches[0] {
		r.found(reading{name: parts[2*i+1], value: text})
	}
	return true
}
