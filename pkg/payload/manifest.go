package payload

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/klauspost/compress/s2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"
)

// ID names an object without its API version.
type ID struct {
	Group, Kind, Namespace, Name string
}

// String gives the ID as status messages do: deployment "namespace/name".
func (id ID) String() string {
	name := id.Name
	if id.Namespace != "" {
		name = id.Namespace + "/" + name
	}
	return fmt.Sprintf("%s %q", strings.ToLower(id.Kind), name)
}

// GroupKind returns the object's API group and kind.
func (id ID) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: id.Group, Kind: id.Kind}
}

// Manifest is one object of a release. It is immutable.
type Manifest struct {
	ID ID
	// Version is the API version, without the group.
	Version string
	// File is the path under the payload root, and Line where the object starts in it.
	File string
	Line int

	annotations map[string]string
	digest      [sha256.Size]byte
	// packed is the JSON, compressed because a release stays in memory while it is reconciled.
	packed []byte
}

// GVK returns the object's group, version and kind.
func (m *Manifest) GVK() schema.GroupVersionKind {
	return m.ID.GroupKind().WithVersion(m.Version)
}

// String names the object and its place.
func (m *Manifest) String() string {
	return fmt.Sprintf("%s (%s:%d)", m.ID, m.File, m.Line)
}

// Annotation returns an annotation in the openshift.io domain or below it. Object has the others.
func (m *Manifest) Annotation(key string) (string, bool) {
	value, ok := m.annotations[key]
	return value, ok
}

// FromOperator reports whether the manifest is one of the operator's own, in manifests/.
func (m *Manifest) FromOperator() bool { return path.Dir(m.File) == ownDir }

// CreateOnly reports whether the object is created when missing and otherwise left alone.
func (m *Manifest) CreateOnly() bool {
	return strings.EqualFold(m.annotations["release.openshift.io/create-only"], "true")
}

// Removal reports whether the release deletes the object. Any value but "true" is an error.
func (m *Manifest) Removal() (bool, error) {
	const key = "release.openshift.io/delete"
	value, ok := m.annotations[key]
	if ok && value != "true" {
		return true, fmt.Errorf(`annotation %s is %q, and only "true" is allowed`, key, value)
	}
	return ok, nil
}

// Digest returns the SHA-256 of JSON.
func (m *Manifest) Digest() [sha256.Size]byte { return m.digest }

// JSON returns the object as the release gives it.
func (m *Manifest) JSON() []byte {
	raw, err := s2.Decode(nil, m.packed)
	if err != nil {
		panic(fmt.Sprintf("%s was not made by Load: %v", m, err))
	}
	return raw
}

// Object returns a fresh copy of the object.
func (m *Manifest) Object() (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(m.JSON(), &object.Object); err != nil {
		return nil, fmt.Errorf("decoding %s: %w", m, err)
	}
	return object, nil
}

// WithJSON returns a manifest that has the same place in the release, and another object.
func (m *Manifest) WithJSON(raw []byte) (*Manifest, error) { return newManifest(raw, m.File, m.Line) }

var fileGrammar = regexp.MustCompile(`^0000_(\d+)_([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*)_`)

// RunLevel returns the run level and component that the file's name gives, as in
// 0000_<level>_<component>_<anything>. Both are empty for a name of another form.
func (m *Manifest) RunLevel() (level, component string) {
	match := fileGrammar.FindStringSubmatch(path.Base(m.File))
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

func newManifest(raw []byte, file string, line int) (*Manifest, error) {
	var head struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name        string            `json:"name"`
			Namespace   string            `json:"namespace"`
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	if !bytes.HasPrefix(raw, []byte("{")) {
		return nil, errors.New("the document is not an object")
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(raw, &head); err != nil {
		var mistyped *json.UnmarshalTypeError
		if errors.As(err, &mistyped) {
			return nil, fmt.Errorf("%s has a value of the wrong type (%s); text such as true or 1 needs quotes", mistyped.Field, mistyped.Value)
		}
		return nil, err
	}
	gv, err := schema.ParseGroupVersion(head.APIVersion)
	switch {
	case head.Kind == "":
		return nil, errors.New("the object has no kind")
	case head.Metadata.Name == "" && strings.HasSuffix(head.Kind, "List"):
		return nil, fmt.Errorf("a %s is not expanded; give each item as a document", head.Kind)
	case head.Metadata.Name == "":
		return nil, fmt.Errorf("the %s has no metadata.name", head.Kind)
	case err != nil || gv.Version == "":
		return nil, fmt.Errorf("the %s has no valid apiVersion", head.Kind)
	}
	m := &Manifest{
		ID:          ID{Group: gv.Group, Kind: head.Kind, Namespace: head.Metadata.Namespace, Name: head.Metadata.Name},
		Version:     gv.Version,
		File:        file,
		Line:        line,
		annotations: map[string]string{},
		digest:      sha256.Sum256(raw),
		packed:      bytes.Clone(s2.Encode(nil, raw)),
	}
	for key, value := range head.Metadata.Annotations {
		if strings.Contains(key, "openshift.io/") {
			m.annotations[key] = value
		}
	}
	return m, nil
}
