package build

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// declareChoices stores the parameters and optional components in the metadata, with those that are inherited.
func (b *builder) declareChoices() (err error) {
	if b.base != nil {
		if b.declared, err = parameter.Declared(b.base); err != nil {
			return fmt.Errorf("the release to build on: %w", err)
		}
	}
	if err := b.declareParameters(); err != nil {
		return err
	}
	if err := b.declareComponents(); err != nil || b.declared.IsZero() {
		return err
	}
	if faults := b.declared.Check(); len(faults) > 0 {
		return fmt.Errorf("the release's declarations, with any that it inherits: %s: %s", yamlpath.Path(faults[0].Path), faults[0].Message)
	}
	if err := b.checkOperator(settings.SinceParameters, lint.OperatorTooOld); err != nil {
		return err
	}
	// It is text, since other programs read a release's metadata as a map of strings.
	b.declared.APIVersion = names.APIVersion
	text, err := json.Marshal(b.declared)
	b.metadata.set(names.DeclarationsKey, string(text))
	return err
}

// declareParameters adds the release file's. One replaces the inherited one of its name, if it has the same type.
func (b *builder) declareParameters() error {
	for i, p := range b.Spec.Parameters {
		switch n := slices.IndexFunc(b.declared.Parameters, func(other parameter.Parameter) bool { return other.Name == p.Name }); {
		case n < 0:
			b.declared.Parameters = append(b.declared.Parameters, p)
		case b.declared.Parameters[n].BaseType() != p.BaseType():
			return b.Spec.errorAt(yamlpath.Path{"parameters"}.Index(i).Key("type"), "the release that this one is built on has %s of type %s; keep that type, or choose another name", p.Name, b.declared.Parameters[n].Type)
		default:
			b.declared.Parameters[n] = p
			b.note("Parameter %s replaces the inherited one.", p.Name)
		}
	}
	return nil
}

// declareComponents adds the optional ones. One that has an inherited one's name joins it, so both must be optional or neither.
func (b *builder) declareComponents() error {
	for _, c := range b.Spec.Components {
		n := slices.IndexFunc(b.declared.Components, func(other parameter.Component) bool { return other.Name == c.Name })
		switch {
		case n >= 0 && !c.Optional:
			return b.Spec.errorAt(c.at.Key("name"), "%s is optional in the release that this one is built on; give it optional: true, or choose another name", c.Name)
		case n >= 0 && c.Enabled != nil:
			b.declared.Components[n].Enabled = *c.Enabled
		case n >= 0 || !c.Optional:
		case b.inheritsComponent(c.Name):
			return b.Spec.errorAt(c.at.Key("optional"), "%s is not optional in the release that this one is built on; choose another name", c.Name)
		default:
			b.declared.Components = append(b.declared.Components, parameter.Component{Name: c.Name, Enabled: c.Enabled == nil || *c.Enabled})
		}
	}
	return nil
}

func (b *builder) inheritsComponent(name string) bool {
	return b.base != nil && slices.ContainsFunc(b.base.Manifests, func(m *payload.Manifest) bool {
		_, component := m.RunLevel()
		return component == name
	})
}

// checkOperator refuses, with a complaint, an operator that is older than a field of UpdateSettings.
// It reads the operator's own manifests, as the release may have inherited another operator's CRD.
func (b *builder) checkOperator(field, complaint string) error {
	files, err := readDir(b.Operator, ".")
	if err != nil {
		return err
	}
	for name, content := range files {
		if !manifestfile.IsManifest(name) || !bytes.Contains(content, []byte("UpdateSettings")) {
			continue
		}
		// Lint reports a file that cannot be read.
		manifests, _ := (&payload.Release{}).LoadFile(b.Operator, name, payload.Options{})
		if known, _ := settings.KnownTo(manifests); known[field] != nil {
			return nil
		}
	}
	return fmt.Errorf("%s; give a newer --operator-image", complaint)
}
