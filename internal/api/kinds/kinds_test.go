package kinds

import (
	"reflect"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAKindWithoutARow(t *testing.T) {
	for group, custom := range map[string]bool{"": false, "apps": false, "storage.k8s.io": false, "example.com": true} {
		want := Rules{}
		if custom {
			want.Fields = customFields
		}
		// Only the group tells it from a kind that has a row.
		if got := Of(schema.GroupKind{Group: group, Kind: "Job"}); !reflect.DeepEqual(got, want) {
			t.Errorf("group %q has the rules %+v", group, got)
		}
	}
}

func TestEveryRowIsConsistent(t *testing.T) {
	for kind, rules := range table {
		if (rules.Awaited || rules.InjectProxy) && rules.PodTemplate == nil || rules.WorkloadResource != "" && !rules.Awaited {
			t.Errorf("%s has a rule about pods, and lacks what that needs", kind)
		}
		if rules.WorkloadResource != "" && kind.Group != "apps" {
			t.Errorf("%s is a workload outside apps/v1, where livestate looks for them", kind)
		}
		if rules.DeletesContents && !rules.NeverPruned {
			t.Errorf("%s holds other objects, and may be pruned", kind)
		}
		f := rules.Fields
		for _, path := range slices.Concat(f.Exact, f.ExactItems, f.NotAdopted, f.AdoptedUntracked) {
			if len(path) == 0 || slices.Contains(path, "*") {
				t.Errorf("%s: %q is not allowed in that rule", kind, path)
			}
		}
	}
}

func TestMatching(t *testing.T) {
	if got := Matching(func(r Rules) bool { return r.Replace == OnRoleRef }); !slices.Equal(got, []schema.GroupKind{ClusterRoleBinding, RoleBinding}) {
		t.Errorf("the bindings are %v", got)
	}
}
