package build

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// optionalName is the component's name if it is optional, and otherwise empty.
func (c Component) optionalName() string {
	if c.Optional {
		return c.Name
	}
	return ""
}

// assign makes an object a part of its component. One that was copied from a cluster may have the
// annotations that only the release file and the cluster's settings can decide on.
func (b *builder) assign(c *component, o *object) error {
	o.optional = c.optionalName()
	annotations := o.GetAnnotations()
	if name, set := annotations[names.ComponentAnnotation]; set && name != c.Name {
		return o.errorAt(yamlpath.Path{"metadata", "annotations", names.ComponentAnnotation},
			"%s is in component %s, but its annotation %s names another; remove that, and mark optional components in %s", o.id(), c.Name, names.ComponentAnnotation, b.Spec.file)
	} else if set && !c.Optional {
		b.note("Dropped the annotation %s of %s (%s:%d), since component %s is not optional.", names.ComponentAnnotation, o.id(), o.source, o.line(nil), c.Name)
	}
	if _, set := annotations[names.IgnoredFieldsAnnotation]; set {
		b.note("Dropped the annotation %s of %s (%s:%d), since each cluster's settings say which fields are ignored.", names.IgnoredFieldsAnnotation, o.id(), o.source, o.line(nil))
	}
	for _, key := range []string{names.ComponentAnnotation, names.IgnoredFieldsAnnotation} {
		if _, set := annotations[key]; set {
			unstructured.RemoveNestedField(o.Object, "metadata", "annotations", key)
			if len(o.GetAnnotations()) == 0 {
				o.SetAnnotations(nil) // So that it equals a copy that never had any.
			}
		}
	}
	return nil
}

// share has an object applied whether or not its component is on.
func (b *builder) share(o *object, with string) {
	if o.optional != "" {
		b.note("Clusters get %s even with component %s off, since %s needs it too.", o.id(), o.optional, with)
		o.optional = ""
	}
}

// shareNamespaces keeps a namespace from going with an optional component if the builder was asked to
// create it, and it holds objects that stay. Lint reports any other namespace that is needed elsewhere.
func (b *builder) shareNamespaces() {
	for _, namespace := range b.all() {
		if namespace.kind() != kinds.Namespace || namespace.optional == "" {
			continue
		}
		generated := namespace.source == b.Spec.file
		for _, c := range b.components {
			for _, o := range c.objects {
				if (generated || c.Namespace == namespace.GetName()) && namespace.provides(o) && !o.removal() && o.optional != namespace.optional {
					b.share(namespace, o.id().String())
				}
			}
		}
		if generated && b.base != nil {
			for _, m := range b.base.Manifests {
				if component, _ := m.Annotation(names.ComponentAnnotation); m.ID.Namespace == namespace.GetName() && component != namespace.optional {
					b.share(namespace, m.ID.String())
				}
			}
		}
	}
}
