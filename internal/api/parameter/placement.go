package parameter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// inPinnedImage matches a placeholder in a pull spec that has a digest.
var inPinnedImage = regexp.MustCompile(`\$\{cvo\.[^\s"'=,]*@sha256:|@sha256:[0-9a-f]*\$\{cvo\.`)

// check says why a placeholder cannot be where it is: in the string source, in an object of a kind.
func (u Use) check(kind schema.GroupKind, source string) error {
	switch field := strings.Join(u.Path, "."); {
	case u.Name == "":
		return errors.New("a placeholder is written ${cvo.NAME} or ${cvo.NAME:text}, and the text itself $${cvo.NAME}")
	case slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"}, field):
		return errors.New("a parameter cannot set an object's identity")
	case kind == kinds.CRD && slices.Contains([]string{"spec", "spec.group", "spec.scope", "spec.names", "spec.names.kind", "spec.names.plural"}, field):
		return errors.New("a parameter cannot set the identity of a CRD's objects")
	case field == "metadata.annotations" || field == "metadata.labels":
		return fmt.Errorf("a parameter cannot be all of an object's %s, since older operators could not load that; use one for each value, or let clusters add theirs with a patch", u.Path[1])
	case len(u.Path) == 3 && strings.HasPrefix(field, "metadata.") && names.SteersRollout(u.Path[2]):
		return errors.New("a parameter cannot set where or how an object is applied")
	case inPinnedImage.MatchString(strings.ReplaceAll(source, "$"+Prefix, "")):
		return errors.New("a parameter cannot be part of a pinned image")
	case u.Whole && holdsContainers(kind, u.Path):
		return errors.New("a parameter cannot hold containers, since their images would not be pinned; use one for each field, or let clusters add containers with a patch")
	}
	return nil
}

// holdsContainers reports whether the value at a path is a container, a list of them, or on the way to those of a built-in kind.
// A list is known by its name, wherever a custom resource keeps it.
func holdsContainers(kind schema.GroupKind, path []string) bool {
	list := path
	if strings.HasPrefix(path[len(path)-1], "[") {
		list = path[:len(path)-1]
	}
	isText := kind == kinds.ConfigMap || kind == kinds.Secret || slices.Contains(path, "labels") || slices.Contains(path, "annotations")
	if !isText && len(list) > 0 && slices.Contains([]string{"containers", "initContainers"}, list[len(list)-1]) {
		return true
	}
	template := kinds.Of(kind).PodTemplate
	switch kind {
	case schema.GroupKind{Kind: "Pod"}:
		template = kinds.Path{}
	case schema.GroupKind{Kind: "ReplicationController"}, schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}:
		template = kinds.Of(kinds.Deployment).PodTemplate
	}
	pod := below(template, "spec")
	return template != nil && len(path) <= len(pod) && slices.Equal(path, pod[:len(path)])
}
