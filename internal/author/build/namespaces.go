package build

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
)

// defines returns the kind that a CRD defines.
func (o *object) defines() (schema.GroupKind, bool) {
	group, _, _ := unstructured.NestedString(o.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(o.Object, "spec", "names", "kind")
	return schema.GroupKind{Group: group, Kind: kind}, o.kind() == kinds.CRD && !o.removal()
}

// provides reports whether o is the namespace or the CRD of another object.
func (o *object) provides(other *object) bool {
	if o.kind() == kinds.Namespace {
		return !o.removal() && o.GetName() == other.GetNamespace()
	}
	kind, ok := o.defines()
	return ok && kind == other.kind()
}

func (b *builder) all() []*object {
	var all []*object
	for _, c := range b.components {
		all = append(all, c.objects...)
	}
	return all
}

// placeInNamespaces does what `helm install --namespace --create-namespace` would, and then makes
// sure that namespaces and CRDs come before their first use.
func (b *builder) placeInNamespaces() error {
	scopes := map[schema.GroupKind]bool{}
	for _, o := range b.all() {
		if kind, ok := o.defines(); ok {
			scope, _, _ := unstructured.NestedString(o.Object, "spec", "scope")
			scopes[kind] = scope != "Cluster"
		}
	}
	for _, c := range b.components {
		for _, o := range c.objects {
			namespaced, known := builtin.Namespaced(o.kind())
			if !known {
				namespaced, known = scopes[o.kind()]
			}
			switch {
			case known && !namespaced:
				o.SetNamespace("")
			case o.GetNamespace() == "" && c.Namespace != "":
				if !known {
					b.note("Put %s (%s:%d) in namespace %s, although the release has no CRD to give its scope.", o.id(), o.source, o.line(nil), c.Namespace)
				}
				o.SetNamespace(c.Namespace)
			case o.GetNamespace() == "" && namespaced:
				return o.errorAt(nil, "%s has no namespace; give it one, or give component %s a namespace in %s", o.id(), c.Name, b.Spec.file)
			}
		}
	}
	b.dropCopies()
	for _, c := range b.components {
		b.createNamespace(c)
	}
	b.shareNamespaces()
	b.moveEarlier()
	return nil
}

// dropCopies keeps only the first of equal objects, as several components may ship one namespace or CRD.
func (b *builder) dropCopies() {
	seen := map[string][]*object{}
	for _, c := range b.components {
		c.objects = slices.DeleteFunc(c.objects, func(o *object) bool {
			key := c.Capability + " " + o.id().String()
			first := slices.IndexFunc(seen[key], func(other *object) bool { return reflect.DeepEqual(other.Object, o.Object) })
			if first >= 0 && seen[key][first].optional != o.optional {
				b.share(seen[key][first], "component "+c.Name)
			}
			seen[key] = append(seen[key], o)
			return first >= 0
		})
	}
}

// createNamespace adds the component's namespace if nothing ships it, and tells of others that must exist.
func (b *builder) createNamespace(c *component) {
	told := map[string]bool{"": true, names.Namespace: true}
	for _, o := range c.objects {
		name := o.GetNamespace()
		if told[name] || builtin.AlwaysExists(name) || o.removal() || b.inheritsNamespace(name) {
			continue
		}
		told[name] = true
		switch {
		case slices.ContainsFunc(b.all(), func(other *object) bool { return other.kind() == kinds.Namespace && other.provides(o) }):
		case name == c.Namespace:
			namespace := b.generated(c.at.Key("namespace"), "v1", kinds.Namespace.Kind, name)
			namespace.optional = c.optionalName()
			c.objects = append(c.objects, namespace)
		case !strings.HasPrefix(name, "openshift"):
			b.note("Component %s uses namespace %s, which the release does not create. To create it, give the component that namespace in %s.", c.Name, name, b.Spec.file)
		}
	}
}

// moveEarlier moves a namespace or CRD into the first component that needs it, if that is at an earlier
// run level. The others stay, so that a component is not touched before its turn.
func (b *builder) moveEarlier() {
	for i, owner := range b.components {
		owner.objects = slices.DeleteFunc(owner.objects, func(o *object) bool {
			if o.file != "" || o.kind() != kinds.Namespace && o.kind() != kinds.CRD {
				return false
			}
			for _, user := range b.components[:i] {
				if user.RunLevel < owner.RunLevel && slices.ContainsFunc(user.objects, o.provides) {
					b.note("Moved %s from component %s to %s, which needs it earlier.", o.id(), owner.Name, user.Name)
					user.objects = append(user.objects, o)
					return true
				}
			}
			return false
		})
	}
}
