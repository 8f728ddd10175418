package ownership

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// FieldsOf returns the fields that some managers own, other than through a subresource.
func FieldsOf(live *unstructured.Unstructured, managers []string) *fieldpath.Set {
	return parse(live).union(func(e entry) bool { return e.isOf(managers) })
}

func (e entry) isOf(managers []string) bool {
	return e.Subresource == "" && slices.Contains(managers, e.Manager)
}

// HandOver returns managed fields in which what some managers wrote looks written by our predecessor.
// The next write then takes it over by the rules of Adopt, so no value changes until that write.
func HandOver(live *unstructured.Unstructured, managers []string) ([]metav1.ManagedFieldsEntry, error) {
	moves := func(e entry) bool { return e.isOf(managers) || e.legacy() }
	all := parse(live)
	predecessor := entry{fields: all.union(moves), ManagedFieldsEntry: metav1.ManagedFieldsEntry{
		Manager: names.FieldManager, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: live.GetAPIVersion(),
	}}
	return append(slices.DeleteFunc(all, moves), predecessor).encode()
}
