package build

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// component is a Component with its objects.
type component struct {
	Component
	objects []*object
	// operands are those that its generated ClusterOperator lists.
	operands []*image
}

// object is one manifest, with where it came from.
type object struct {
	unstructured.Unstructured
	source string
	doc    manifestfile.Document
	// within is its path in doc: that of an item, if doc is a List.
	within yamlpath.Path
	// file is the name that its source asks for, if that starts with a run level.
	file string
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

// generated returns an object that stems from a place in the release file.
func (b *builder) generated(at yamlpath.Path, apiVersion, kind, name string) *object {
	o := &object{source: b.Spec.file, doc: manifestfile.Document{Line: lineOf(b.Spec.doc, at)}}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetName(name)
	return o
}

func (b *builder) sourceName(name string) string { return filepath.Join(b.SourcesName, name) }

// sourcePath checks a path that the release file gives.
func (b *builder) sourcePath(at yamlpath.Path, name string) (string, error) {
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return "", b.Spec.errorAt(at, "%s is outside the directory that the release is built from", name)
	}
	if _, err := fs.Stat(b.Sources, name); err != nil {
		return "", b.Spec.errorAt(at, "%w", fileError(b.sourceName(name), err))
	}
	return name, nil
}

func (b *builder) readComponents() error {
	var errs []error
	var used []string
	for _, spec := range b.Spec.Components {
		c, failures := &component{Component: spec}, len(errs)
		for i, from := range spec.From {
			from, err := b.sourcePath(spec.at.Key("from").Index(i), from)
			if err == nil {
				used = append(used, strings.Split(from, "/")[0])
				err = b.readTree(c, from, 0)
			}
			if err != nil {
				errs = append(errs, err)
			}
		}
		if len(c.objects) == 0 && len(errs) == failures {
			errs = append(errs, b.Spec.errorAt(spec.at, "found no manifests (*.yaml, *.yml, *.json) in %s", strings.Join(spec.From, ", ")))
		}
		b.components = append(b.components, c)
	}
	if len(b.components) > 0 && !slices.Contains(used, ".") {
		b.noteUnused(used)
	}
	return errors.Join(errs...)
}

// noteUnused names the folders of manifests that the release file forgets.
func (b *builder) noteUnused(used []string) {
	entries, _ := fs.ReadDir(b.Sources, ".") // Any error has been met in reading the components.
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name()[0] == '.' || slices.Contains(used, entry.Name()) {
			continue
		}
		files, _ := fs.ReadDir(b.Sources, entry.Name())
		if slices.ContainsFunc(files, func(f fs.DirEntry) bool { return manifestfile.IsManifest(strings.ToLower(f.Name())) }) {
			b.note("Left out %s, which no component names.", b.sourceName(entry.Name()))
		}
	}
}

// maxDepth stops a symbolic link that leads back to its own folder.
const maxDepth = 16

// readTree reads a file, or the manifests in a folder and below it, in the order of their names.
func (b *builder) readTree(c *component, name string, depth int) error {
	info, err := fs.Stat(b.Sources, name)
	switch {
	case err != nil:
		return fileError(b.sourceName(name), err)
	case depth > maxDepth:
		return fmt.Errorf("%s: folders nest more than %d deep", b.sourceName(name), maxDepth)
	case info.IsDir():
	case depth > 0 && !manifestfile.IsManifest(strings.ToLower(name)):
		return nil
	case info.Size() > manifestfile.MaxFileBytes:
		return fileError(b.sourceName(name), manifestfile.ErrTooLarge)
	default:
		return b.readFile(c, name)
	}
	entries, err := fs.ReadDir(b.Sources, name)
	if err != nil {
		return fileError(b.sourceName(name), err)
	}
	for _, entry := range entries {
		if renderer := renderers[entry.Name()]; renderer != "" {
			return fmt.Errorf("%s: this folder is a source, not manifests; give the output of %s instead", b.sourceName(path.Join(name, entry.Name())), renderer)
		}
	}
	var errs []error
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			errs = append(errs, b.readTree(c, path.Join(name, entry.Name()), depth+1))
		}
	}
	return errors.Join(errs...)
}

var renderers = map[string]string{
	"Chart.yaml": "helm template --include-crds", "kustomization.yaml": "kubectl kustomize", "kustomization.yml": "kubectl kustomize",
}

func (b *builder) readFile(c *component, name string) error {
	source := b.sourceName(name)
	data, err := fs.ReadFile(b.Sources, name)
	if err != nil {
		return fileError(source, err)
	}
	docs, err := manifestfile.Decode(data)
	if err != nil {
		return fileError(source, err)
	}
	for _, doc := range docs {
		o := object{source: source, doc: doc}
		if base := path.Base(name); strings.HasPrefix(base, "0000_") {
			o.file = strings.TrimSuffix(base, path.Ext(base)) + ".yaml"
		}
		var content any
		if err := kjson.UnmarshalCaseSensitivePreserveInts(doc.JSON, &content); err != nil {
			return o.errorAt(nil, "%w", err)
		}
		if err := b.add(c, o, content); err != nil {
			return err
		}
		for _, repeat := range doc.Repeated {
			// Helm charts often repeat a label. The release gets only the last value, so no cluster sees it.
			finding := lint.RepeatedKey(source, "", repeat.Line, repeat.Message)
			finding.Severity = lint.Warning
			b.findings = append(b.findings, finding)
		}
	}
	return nil
}

// add takes in one object, or the items of a list.
func (b *builder) add(c *component, o object, content any) error {
	items, isList := content.([]any)
	itemsAt := o.within
	o.Object, _ = content.(map[string]any)
	if _, hasItems := o.Object["items"]; strings.HasSuffix(o.GetKind(), "List") && (hasItems || o.GetKind() == "List") && o.GetName() == "" {
		items, isList = o.Object["items"].([]any)
		if !isList && o.Object["items"] == nil {
			return nil
		}
		itemsAt = o.within.Key("items")
	}
	if isList {
		for i, item := range items {
			// The items of a typed list, as the API server returns it, do not repeat their kind.
			if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && len(o.GetKind()) > len("List") {
				fields["apiVersion"], fields["kind"] = o.GetAPIVersion(), strings.TrimSuffix(o.GetKind(), "List")
			}
			if item == nil {
				continue
			}
			if err := b.add(c, object{source: o.source, doc: o.doc, within: itemsAt.Index(i), file: o.file}, item); err != nil {
				return err
			}
		}
		return nil
	}
	if hooks := helmHooks(&o); len(hooks) > 0 && !slices.ContainsFunc(hooks, runsOnApply) {
		b.note("Left out %s (%s:%d), which is only a Helm %s hook.", o.id(), o.source, o.line(nil), strings.Join(hooks, " and "))
		return nil
	}
	if err := o.check(); err != nil {
		return err
	}
	o.dropServerFields()
	c.objects = append(c.objects, &o)
	return nil
}

func (o *object) check() error {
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

func helmHooks(o *object) []string {
	return strings.FieldsFunc(o.annotation("helm.sh/hook"), func(r rune) bool { return r == ',' || r == ' ' })
}

// runsOnApply is false for the hooks that test, roll back or uninstall.
func runsOnApply(hook string) bool {
	return strings.HasSuffix(hook, "-install") || strings.HasSuffix(hook, "-upgrade")
}
