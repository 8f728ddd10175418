package customize

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Parameter is a declared parameter as one cluster has it.
type Parameter struct {
	parameter.Parameter
	// Value is nil for a required parameter that only manifests use which the cluster does not get.
	Value json.RawMessage
	// Objects are those that use it, among what the cluster gets.
	Objects []payload.ID
}

// substitute does nothing to a release that declares no parameter, so that its text keeps its meaning.
func (w *work) substitute() {
	values := w.resolveParameters()
	if len(w.Parameters) == 0 {
		return
	}
	users, elsewhere := map[string][]payload.ID{}, map[string]bool{}
	for _, d := range w.drafts {
		if d.deletes() || !bytes.Contains(d.JSON(), []byte(parameter.Prefix)) {
			continue
		}
		uses := parameter.Substitute(d.edit(), values)
		if !d.applied {
			d.content = nil
			for _, use := range uses {
				elsewhere[use.Name] = true
			}
			continue
		}
		for _, use := range uses {
			if !slices.Contains(users[use.Name], d.ID) {
				users[use.Name] = append(users[use.Name], d.ID)
			}
		}
		w.checkUses(d, uses, values)
	}
	for i := range w.Parameters {
		p := &w.Parameters[i]
		if p.Objects = users[p.Name]; p.Value == nil && (len(p.Objects) > 0 || !elsewhere[p.Name]) {
			w.fault("parameter %s (%s) is required by release %s, and is not set", p.Name, strings.TrimSuffix(p.Type+": "+p.Description, ": "), w.release.Version)
		}
	}
}

// resolveParameters fills in Parameters, and returns the values that are valid.
func (w *work) resolveParameters() map[string]any {
	values := map[string]any{}
	var unset []string
	for _, declared := range w.declared.Parameters {
		p := Parameter{Parameter: declared, Value: w.settings.Parameters[declared.Name]}
		if !parameter.IsSet(p.Value) {
			p.Value, unset = declared.Default, append(unset, p.Name)
		}
		if !parameter.IsSet(p.Value) {
			p.Value = nil
		} else if value, err := p.Decode(p.Value); err != nil {
			w.fault("parameter %v", err)
		} else {
			values[p.Name] = value
		}
		w.Parameters = append(w.Parameters, p)
	}
	for _, name := range slices.Sorted(maps.Keys(w.settings.Parameters)) {
		if _, declared := w.declared.Parameter(name); !declared {
			w.undeclared("parameter", name, unset)
		}
	}
	return values
}

// checkUses finds the placeholders that are wrong in themselves, and the values that their fields cannot hold.
func (w *work) checkUses(d *draft, uses []parameter.Use, values map[string]any) {
	for _, use := range uses {
		value, valid := values[use.Name]
		switch _, declared := w.declared.Parameter(use.Name); {
		case use.Err != nil:
			w.fault("%s: %s: %v", d, use.Field(), use.Err)
		case !declared:
			w.fault("%s: %s: the release declares no parameter %s", d, use.Field(), use.Name)
		case valid && use.Whole:
			if err := checkFields(d.GVK(), onlyAt(use.Path, value)); err != nil {
				w.fault("%s cannot take parameter %s: %v", d.ID, use.Name, err)
			}
		}
	}
}

// onlyAt returns an object that has nothing but a value at the path of a use.
func onlyAt(path []string, value any) map[string]any {
	for _, step := range slices.Backward(path[1:]) {
		if strings.HasPrefix(step, "[") {
			value = []any{value}
		} else {
			value = map[string]any{step: value}
		}
	}
	return map[string]any{path[0]: value}
}
