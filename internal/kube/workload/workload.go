// Package workload says how Deployments, DaemonSets, StatefulSets, Jobs and their pods are doing. It is pure.
package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// RevisionAnnotation numbers the templates of a Deployment, on it and on its ReplicaSets.
const RevisionAnnotation = "deployment.kubernetes.io/revision"

// Containers returns an object's init containers and containers, to read or to change in place.
func Containers(object *unstructured.Unstructured) []map[string]any {
	template := kinds.Of(object.GroupVersionKind().GroupKind()).PodTemplate
	if template == nil {
		return nil
	}
	var containers []map[string]any
	for _, field := range []string{"initContainers", "containers"} {
		containers = append(containers, Maps(object.Object, slices.Concat(template, []string{"spec", field})...)...)
	}
	return containers
}

// Maps returns the maps in the list at a path, without copying them.
func Maps(fields map[string]any, path ...string) []map[string]any {
	found, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	items, _ := found.([]any)
	var maps []map[string]any
	for _, item := range items {
		if m, ok := item.(map[string]any); ok {
			maps = append(maps, m)
		}
	}
	return maps
}

// IsOperator reports whether an object is the cluster-version operator's own Deployment.
func IsOperator(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind().GroupKind() == kinds.Deployment && object.GetNamespace() == names.Namespace && object.GetName() == names.Operator
}

// Stopped reports whether an object is scaled to zero.
func Stopped(object *unstructured.Unstructured) bool {
	replicas, found, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
	return found && replicas == 0
}
