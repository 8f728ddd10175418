package check

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
)

// State holds the fields of objects, by path.
type State map[release.ID]map[string]string

// incidental matches the fields that differ between any two runs: identities, times and addresses.
var incidental = regexp.MustCompile(`^\.metadata\.(uid|resourceVersion|creationTimestamp|managedFields)$|^\.metadata\.ownerReferences\[\d+]\.uid$|` +
	`^\.spec\.clusterI(D|P|Ps)$|controller-uid$|^\.status\..*Time$`)

// Capture reads the ClusterVersion and every object of a kind that the sandbox's releases use,
// except for the operator's own records and the stand-ins' behaviors. Status is kept only for config.openshift.io.
func Capture(ctx context.Context, s *sandbox.Sandbox, mapper meta.RESTMapper) (State, error) {
	kinds := sets.New(schema.GroupKind{Group: configv1.GroupName, Kind: "ClusterVersion"})
	for _, r := range s.Releases {
		for _, o := range r.Objects {
			kinds.Insert(o.GroupKind())
		}
	}
	state := State{}
	for kind := range kinds {
		mapping, err := mapper.RESTMapping(kind)
		if meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		list, err := s.Dynamic.Resource(mapping.Resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", kind, err)
		}
		for _, item := range list.Items {
			if isRecord(item.GetNamespace(), item.GetName()) || item.GetNamespace() == standin.BehaviorsNamespace && item.GetName() == standin.BehaviorsName {
				continue
			}
			if kind.Group != configv1.GroupName {
				delete(item.Object, "status")
			}
			fields := map[string]string{}
			flatten(fields, "", item.Object, s.Registry.Host)
			state[release.ID{Group: kind.Group, Kind: kind.Kind, Namespace: item.GetNamespace(), Name: item.GetName()}] = fields
		}
	}
	return state, nil
}

func flatten(into map[string]string, path string, value any, registry string) {
	if incidental.MatchString(path) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, v := range value {
			flatten(into, path+"."+key, v, registry)
		}
	case []any:
		for i, v := range value {
			index := fmt.Sprint(i)
			if condition, ok := v.(map[string]any); ok && path == ".status.conditions" {
				index = fmt.Sprint(condition["type"])
			}
			flatten(into, path+"["+index+"]", v, registry)
		}
	default:
		into[path] = strings.ReplaceAll(fmt.Sprint(value), registry, "REGISTRY")
	}
}

// Absent is the value, in a Difference, of a field or object that is not there.
const Absent = "<absent>"

// Difference is one field that differs between two states. Path is empty if one lacks the object.
type Difference struct {
	ID              release.ID
	Path, Got, Want string
}

// String gives the difference on one line.
func (d Difference) String() string {
	return fmt.Sprintf("%s %s is %.200q, want %.200q", d.ID, d.Path, d.Got, d.Want)
}

// Diff returns the differences between two states, sorted.
func Diff(got, want State) []Difference {
	var all []Difference
	for id := range sets.KeySet(got).Union(sets.KeySet(want)) {
		switch {
		case got[id] == nil:
			all = append(all, Difference{ID: id, Got: Absent, Want: "present"})
		case want[id] == nil:
			all = append(all, Difference{ID: id, Got: "present", Want: Absent})
		case !maps.Equal(got[id], want[id]):
			for path := range sets.KeySet(got[id]).Union(sets.KeySet(want[id])) {
				if d := (Difference{id, path, field(got[id], path), field(want[id], path)}); d.Got != d.Want {
					all = append(all, d)
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b Difference) int { return strings.Compare(a.String(), b.String()) })
	return all
}

func field(fields map[string]string, path string) string {
	if value, ok := fields[path]; ok {
		return value
	}
	return Absent
}

// Same returns an error that lists the differences, if there are any.
func Same(differences []Difference) error {
	if len(differences) == 0 {
		return nil
	}
	var text strings.Builder
	for _, d := range differences {
		fmt.Fprintf(&text, "\n  %s", d)
	}
	return fmt.Errorf("%d differences:%s", len(differences), text.String())
}
