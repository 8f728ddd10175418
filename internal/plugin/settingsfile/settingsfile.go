// Package settingsfile reads and writes files that hold an UpdateSettings object, as kubectl would apply it.
package settingsfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/typedfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
)

// Example is a small settings file, for messages.
const Example = `  apiVersion: cvo.openshift.io/v1alpha1
  kind: UpdateSettings
  metadata: {name: cluster}
  spec:
    parameters:
      NAME: VALUE
`

// File is a settings file that has been checked.
type File struct {
	Name string
	Spec settings.Spec
	// given has the fields of the spec that the file names, even if their value is the default.
	given map[string]json.RawMessage
}

// Read reads a file. Its errors name the file, and where they can the line and the field.
func Read(name string) (*File, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, manifestfile.InFile(name, err)
	}
	return Parse(name, data)
}

// list is what kubectl get prints if it is given no name.
type list[T any] struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ListMeta `json:"metadata"`
	Items           []T             `json:"items"`
}

// Parse is Read for a file's content.
func Parse(name string, data []byte) (*File, error) {
	source, err := typedfile.Parse(name, data, "a settings file")
	if err != nil {
		return nil, err
	}
	// The kind comes first, so that another kind's fields are not reported one by one.
	var head list[json.RawMessage]
	_ = kjson.UnmarshalCaseSensitivePreserveInts(source.JSON, &head) // What does not fit is reported below.
	var objects list[settings.UpdateSettings]
	objects.Items = make([]settings.UpdateSettings, 1)
	raw, at, into := source.JSON, yamlpath.Path{}, any(&objects.Items[0])
	if head.Kind == "List" && len(head.Items) == 1 {
		raw, at, into = head.Items[0], at.Key("items").Index(0), &objects
	}
	var loose struct {
		metav1.TypeMeta `json:",inline"`
		Spec            map[string]json.RawMessage `json:"spec"`
	}
	_ = kjson.UnmarshalCaseSensitivePreserveInts(raw, &loose) // Likewise.
	if loose.TypeMeta != typeMeta() {
		return nil, source.ErrorAt(at, "a settings file has one object, with apiVersion: %s and kind: %s", typeMeta().APIVersion, settings.Kind)
	}
	complaints, err := source.Decode(into)
	if err := cmp.Or(err, errors.Join(complaints...)); err != nil {
		return nil, err
	}
	f := &File{Name: name, Spec: objects.Items[0].Spec, given: loose.Spec}
	complain := func(path yamlpath.Path, message string) {
		complaints = append(complaints, source.ErrorAt(at.Key(path...), "%s", message))
	}
	if objects.Items[0].Name != settings.Name {
		complain(yamlpath.Path{"metadata", "name"}, "it must be "+settings.Name)
	}
	if err := f.check(complain); err != nil {
		return nil, err
	}
	if len(complaints) > 0 {
		return nil, errors.Join(complaints...)
	}
	return f, nil
}

// check finds what the API server would refuse, or take to mean something else.
func (f *File) check(complain func(yamlpath.Path, string)) error {
	var components map[string]*bool
	_ = json.Unmarshal(f.given["components"], &components) // It has been decoded, unless it is absent.
	for _, name := range slices.Sorted(maps.Keys(components)) {
		if components[name] == nil {
			complain(yamlpath.Path{"spec", "components", name}, "want true or false")
		}
	}
	valid := true
	err := checkSchema(f.Spec, func(path yamlpath.Path, message string) {
		valid = false
		complain(path, message)
	})
	if _, err := settings.NextOpening(f.Spec.MaintenanceWindows, time.Now()); err != nil && valid {
		complain(yamlpath.Path{"spec", "maintenanceWindows"}, err.Error())
	}
	f.checkGates(complain)
	return err
}

// checkGates repeats the CRD's CEL rules, and its demand for distinct names.
func (f *File) checkGates(complain func(yamlpath.Path, string)) {
	for i, gate := range f.Spec.Gates {
		at := yamlpath.Path{"spec", "gates"}.Index(i)
		places := slices.DeleteFunc([]bool{gate.When != "", gate.AfterRunLevel != nil, gate.AfterComponent != ""}, func(given bool) bool { return !given })
		switch {
		case len(places) != 1:
			complain(at, "give exactly one of when, afterRunLevel and afterComponent")
		case gate.Query == "" && gate.For == "":
			complain(at, "give query, for, or both")
		case gate.Query == "" && gate.Timeout != "":
			complain(at.Key("timeout"), "only a gate with a query can have a timeout")
		case slices.ContainsFunc(f.Spec.Gates[:i], func(other settings.Gate) bool { return other.Name == gate.Name }):
			complain(at.Key("name"), "another gate has this name")
		}
	}
}

func typeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: settings.Resource().GroupVersion().String(), Kind: settings.Kind}
}

// Update changes the fields of a stored spec to the file's. Parameters, components, patches and ignored fields
// are replaced as a whole. Any other field, such as a pause or trusted keys, stays unless the file gives it.
func (f *File) Update(spec map[string]any) {
	fields := fieldsOf(f.Spec)
	for _, name := range slices.AppendSeq([]string{"parameters", "components", "patches", "ignoredFields"}, maps.Keys(f.given)) {
		if spec[name] = fields[name]; fields[name] == nil {
			delete(spec, name)
		}
	}
}

// Over returns what Update makes of a spec. A nil File leaves it as it is.
func (f *File) Over(stored settings.Spec) settings.Spec {
	if f == nil {
		return stored
	}
	fields := fieldsOf(stored)
	f.Update(fields)
	return specOf(fields)
}

func specOf(fields map[string]any) (spec settings.Spec) {
	raw, _ := json.Marshal(fields) // Both steps only undo fieldsOf.
	_ = json.Unmarshal(raw, &spec)
	return spec
}

// fieldsOf returns a spec as it is stored: with no null that a later edit would lose.
func fieldsOf(spec settings.Spec) (fields map[string]any) {
	raw, _ := json.Marshal(spec) // It was decoded from JSON.
	_ = kjson.UnmarshalCaseSensitivePreserveInts(raw, &fields)
	settings.SpellRemovals(fields["patches"])
	return fields
}

// Object returns the file's object, without what a server has added.
func (f *File) Object() settings.UpdateSettings {
	return settings.UpdateSettings{TypeMeta: typeMeta(), ObjectMeta: metav1.ObjectMeta{Name: settings.Name}, Spec: specOf(fieldsOf(f.Spec))}
}

// Encode returns the content of a file with a spec.
func Encode(spec settings.Spec) ([]byte, error) {
	return manifestfile.ToYAML((&File{Spec: spec}).Object())
}
