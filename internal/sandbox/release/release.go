// Package release describes a payload as the sandbox's stand-ins, fixtures and checks see it.
package release

import (
	"encoding/json"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Profile is the cluster profile of every sandbox.
const Profile = payload.DefaultProfile

// Release is one payload.
type Release struct {
	// Dir holds its manifests and release-manifests directories.
	Dir string
	// Image is its pull spec.
	Image   string
	Version string
	// Objects are those selected for the cluster with every capability enabled, in payload order.
	Objects []Object
	// Customizable is set if it declares parameters or optional components.
	Customizable bool
}

// ID identifies an object, whatever its API version.
type ID = payload.ID

// Object is one manifest.
type Object struct {
	ID
	// APIVersion is the version alone, without the group.
	APIVersion string
	File       string
	// Level and Component come from the file's name, and are empty if it does not give them.
	Level, Component   string
	Delete, CreateOnly bool
	JSON               []byte
}

// Into decodes the manifest into a typed object.
func (o Object) Into(typed any) error { return json.Unmarshal(o.JSON, typed) }

// Find returns the manifest that creates an object.
func (r *Release) Find(id ID) (Object, bool) {
	i := slices.IndexFunc(r.Objects, func(o Object) bool { return o.ID == id && !o.Delete })
	if i < 0 {
		return Object{}, false
	}
	return r.Objects[i], true
}

// CRD returns the ID of the CustomResourceDefinition called name.
func CRD(name string) ID {
	return ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: name}
}

// Namespace returns the ID of the Namespace called name.
func Namespace(name string) ID { return ID{Kind: "Namespace", Name: name} }
