package build

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// object is one manifest, with where it came from.
type object struct {
	// optional names the optional component with which it is switched on and off. It is empty if it is always applied.
	optional string
	unstructured.Unstructured
	source string
	doc    manifestfile.Document
	// within is its path in doc: that of an item, if doc is a List.
	within yamlpath.Path
	// file is the name that its source asks for, if that starts with a run level.
	file string
	// hookStage is the place of a Job that was made of a Helm hook. It is zero for any other object.
	hookStage stage
}

func (o *object) kind() schema.GroupKind { return o.GroupVersionKind().GroupKind() }

func (o *object) id() payload.ID {
	return payload.ID{Group: o.kind().Group, Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func (o *object) line(path yamlpath.Path) int { return lineOf(o.doc, o.within.Key(path...)) }

func (o *object) errorAt(path yamlpath.Path, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", o.source, o.line(path), fmt.Errorf(format, args...))
}

func (o *object) annotation(key string) string { return o.GetAnnotations()[key] }

// annotate sets an annotation, unless the object has it.
func (o *object) annotate(key, value string) {
	annotations := o.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	if _, set := annotations[key]; !set {
		annotations[key] = value
	}
	o.SetAnnotations(annotations)
}

func (o *object) removal() bool { return o.annotation(names.DeleteAnnotation) != "" }

func (o *object) check() error {
	if err := o.checkIdentity(); err != nil {
		return err
	}
	gv, err := schema.ParseGroupVersion(o.GetAPIVersion())
	switch {
	case o.Object == nil:
		return o.errorAt(nil, "the document is not an object")
	case o.GetKind() == "":
		return o.errorAt(nil, "the object has no kind")
	case err != nil || gv.Version == "":
		return o.errorAt(nil, "the %s has no valid apiVersion", o.GetKind())
	case o.GetName() == "" && o.Object["items"] != nil:
		return o.errorAt(yamlpath.Path{"kind"}, "it has items, but its kind %q does not end in List", o.GetKind())
	case o.GetName() == "":
		return o.errorAt(yamlpath.Path{"metadata", "name"}, "the %s needs a metadata.name, as text", o.GetKind())
	}
	metadata := o.Object["metadata"].(map[string]any) // It has a name.
	if _, text := metadata["namespace"].(string); !text && metadata["namespace"] != nil {
		return o.errorAt(yamlpath.Path{"metadata", "namespace"}, "metadata.namespace is not text; put it in quotes")
	}
	for _, field := range []string{"annotations", "labels"} {
		values, isMap := metadata[field].(map[string]any)
		if !isMap && metadata[field] != nil {
			return o.errorAt(yamlpath.Path{"metadata", field}, "metadata.%s is not a mapping", field)
		}
		for key, value := range values {
			if value == nil {
				values[key] = "" // As the API server reads it.
			} else if _, text := value.(string); !text {
				return o.errorAt(yamlpath.Path{"metadata", field, key}, "the value of %s is not text; put it in quotes", key)
			}
		}
		if len(values) == 0 {
			delete(metadata, field)
		}
	}
	return nil
}

// dropServerFields removes what `kubectl get -o yaml` and generators leave in a manifest.
func (o *object) dropServerFields() {
	for _, field := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"} {
		unstructured.RemoveNestedField(o.Object, "metadata", field)
	}
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
	if o.kind() != kinds.ClusterOperator && builtin.BuiltIn(o.kind().Group) {
		delete(o.Object, "status")
	}
}
