// Package workload knows the kinds that run pods: where their templates are, and how they are doing.
package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// The kinds with a pod template.
var (
	Deployment  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	DaemonSet   = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	StatefulSet = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	Job         = schema.GroupKind{Group: "batch", Kind: "Job"}
	CronJob     = schema.GroupKind{Group: "batch", Kind: "CronJob"}
)

// RevisionAnnotation numbers the templates of a Deployment, on it and on its ReplicaSets.
const RevisionAnnotation = "deployment.kubernetes.io/revision"

// TemplatePath returns where a kind keeps its pod template, or nil.
func TemplatePath(kind schema.GroupKind) []string {
	switch kind {
	case Deployment, DaemonSet, StatefulSet, Job:
		return []string{"spec", "template"}
	case CronJob:
		return []string{"spec", "jobTemplate", "spec", "template"}
	}
	return nil
}

// Containers returns an object's init containers and containers, to read or to change in place.
func Containers(object *unstructured.Unstructured) []map[string]any {
	template := TemplatePath(object.GroupVersionKind().GroupKind())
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
	return object.GroupVersionKind().GroupKind() == Deployment && object.GetNamespace() == names.Namespace && object.GetName() == names.Operator
}

// Stopped reports whether an object is scaled to zero.
func Stopped(object *unstructured.Unstructured) bool {
	replicas, found, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
	return found && replicas == 0
}
