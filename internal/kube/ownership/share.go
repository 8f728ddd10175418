package ownership

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

var replicasPath = fieldpath.MakePathOrDie("spec", "replicas")

// Scaling says what becomes of spec.replicas where a manifest omits it.
type Scaling struct {
	// Scalable is set for a kind with the scale subresource, whose live count stays.
	Scalable bool
	// ScaleUp turns a count of zero into one.
	ScaleUp bool
}

// Share changes desired so that applying it keeps what others may change in live: ignored fields, filled
// placeholders, the number of replicas and additions to a webhook's namespace selector. live is nil
// for an absent object. Share reports whether the result holds only while live stays as it is.
func Share(desired, live *unstructured.Unstructured, scaling Scaling) (dependsOnLive bool) {
	given := noteSelectors(desired)
	if live == nil {
		return false
	}
	all := parse(live)
	ours := all.union(entry.applied).Union(all.union(entry.legacy))
	empty := placeholders(desired)
	for _, path := range empty {
		if filled, found := valueAt(live.Object, path); found && !isBlank(filled) && !ours.Has(path) {
			Remove(desired, path)
		}
	}
	selectors, replicas := shareSelectors(desired, live, given, ours), shareReplicas(desired, live, scaling, ours)
	shareHostPorts(desired, live)
	return shareIgnored(desired, live) || len(empty) > 0 || selectors || replicas
}

// NeedsLive reports whether an object must be read before desired is written to it.
func (s State) NeedsLive(desired *unstructured.Unstructured) bool {
	return s.NeedsAdoption || isWebhookConfiguration(desired) || len(placeholders(desired)) > 0 || len(ignoredIn(desired)) > 0 ||
		(s.OwnsReplicas || s.Stopped) && OmitsReplicas(desired)
}

// OmitsReplicas reports whether a manifest leaves the number of replicas to others.
func OmitsReplicas(desired *unstructured.Unstructured) bool {
	replicas, _ := valueAt(desired.Object, replicasPath)
	return replicas == nil
}

// shareReplicas repeats a count that only we own, which the server would otherwise reset to its default.
func shareReplicas(desired, live *unstructured.Unstructured, scaling Scaling, ours *fieldpath.Set) bool {
	replicas, found := valueAt(live.Object, replicasPath)
	switch {
	case !found:
		return false
	case workload.IsOperator(live): // Scaling it to zero is the operator's emergency stop.
	case !OmitsReplicas(desired):
		return false
	case scaling.ScaleUp && workload.Stopped(live):
		replicas = int64(1)
	case !scaling.Scalable || !ours.Has(replicasPath):
		return false
	}
	_ = unstructured.SetNestedField(desired.Object, replicas, "spec", "replicas") // The server reports a spec that is no map.
	return true
}

// defaultedHostPorts returns the paths of the host ports that an object's pods have only for being on the host's network.
func defaultedHostPorts(object *unstructured.Unstructured) (paths []objectpath.Path) {
	template := kinds.Of(object.GroupVersionKind().GroupKind()).PodTemplate
	pod := slices.Concat(template, kinds.Path{"spec"})
	if onHost, _, _ := unstructured.NestedBool(object.Object, slices.Concat(pod, kinds.Path{"hostNetwork"})...); !onHost || template == nil {
		return nil
	}
	for _, list := range []string{"initContainers", "containers"} {
		at := slices.Concat(pod, kinds.Path{list})
		for _, container := range workload.Maps(object.Object, at...) {
			for _, port := range workload.Maps(container, "ports") {
				if port["hostPort"] == nil {
					paths = append(paths, append(objectpath.Fields(at...), objectpath.Item("name", container["name"]), objectpath.Step{Name: "ports"},
						objectpath.Item("containerPort", port["containerPort"]), objectpath.Step{Name: "hostPort"}))
				}
			}
		}
	}
	return paths
}

// shareHostPorts does not spell out such ports, as that alone would restart the pods.
func shareHostPorts(desired, live *unstructured.Unstructured) {
	for _, path := range defaultedHostPorts(live) {
		pod, _ := path[:len(path)-5].Get(desired.Object)
		if fields, _ := pod.(map[string]any); fields["hostNetwork"] == true {
			path.Remove(desired.Object)
		}
	}
}

// placeholders returns the fields that a manifest leaves empty for someone else to fill.
func placeholders(desired *unstructured.Unstructured) (paths []fieldpath.Path) {
	for _, pattern := range rulesFor(desired).Fillable {
		for _, path := range expand(desired.Object, nil, pattern) {
			if value, _ := valueAt(desired.Object, path); isBlank(value) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func isBlank(value any) bool { return value == nil || value == "" || isEmpty(value) }

// Contested returns the fields to which someone else has given another value than the manifest's.
func Contested(live, desired *unstructured.Unstructured) (paths []fieldpath.Path) {
	all := parse(live)
	all.union(entry.other).Leaves().Difference(all.union(entry.applied)).Iterate(func(path fieldpath.Path) {
		have, _ := valueAt(live.Object, path)
		if want, given := valueAt(desired.Object, path); given && path[len(path)-1].FieldName != nil && !reflect.DeepEqual(have, want) {
			paths = append(paths, path.Copy())
		}
	})
	return paths
}
