package ownership

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// State is what a live object's managed fields say about our part in it.
type State struct {
	// Digest covers the fields that we have applied, and their values. It is stored in the
	// inventory, so a change to how it is made costs each object one apply that changes nothing.
	Digest string
	// NeedsCleanup is set when a write is due whatever the digest says: upstream's operator still owns
	// fields, we own ignored ones, or another manager has added to a place that only the manifest may fill.
	NeedsCleanup bool
	// NeedsAdoption is set when fields may have to change owners before an apply, or be taken from the live object.
	NeedsAdoption bool
	// OwnsReplicas is set if we have applied spec.replicas, and Stopped if that is zero, whoever set it.
	OwnsReplicas, Stopped bool
}

// Inspect returns the state of a live object.
func Inspect(live *unstructured.Unstructured) State {
	all := parse(live)
	claimed, theirs := all.union(entry.applied), all.union(entry.other)
	var paths ignored
	if claimed.Has(ignoredFieldsPath) { // Nobody else's note counts.
		paths = ignoredIn(live)
	}
	ours := paths.without(claimed, live)
	guarded := paths.without(rulesFor(live).guarded(theirs, ours), live)
	cleanup := all.has(entry.legacy) || !additions(guarded, ours).Empty() || ours.Size() < claimed.Size()
	hash := sha256.New()
	project(hash, live.Object, ours, theirs)
	return State{
		Digest: hex.EncodeToString(hash.Sum(nil)[:12]), NeedsCleanup: cleanup, NeedsAdoption: cleanup || ours.Empty() || !guarded.Empty() || len(paths)+len(defaultedHostPorts(live)) > 0,
		OwnsReplicas: ours.Has(replicasPath), Stopped: workload.Stopped(live),
	}
}

// additions returns the guarded fields that we do not also own. A parent of one of our fields is
// no addition: an update claims parents, and an apply does not.
func additions(guarded, ours *fieldpath.Set) *fieldpath.Set {
	return filter(guarded.Difference(ours), func(path fieldpath.Path) bool {
		below := ours
		for _, element := range path {
			below = below.WithPrefix(element)
		}
		return below.Empty()
	})
}

// project writes the fields of a value that ours names, with list items in their live order.
func project(w io.Writer, live any, ours, theirs *fieldpath.Set) {
	visit := func(element fieldpath.PathElement, child any) {
		_, _ = io.WriteString(w, element.String()+"(")
		fields, isMap := child.(map[string]any)
		if below := ours.WithPrefix(element); !below.Empty() {
			project(w, child, below, theirs.WithPrefix(element))
		} else if !isMap || len(fields) > 0 && theirs.WithPrefix(element).Empty() {
			// The case left out is a map that we applied empty, for others to fill.
			_ = json.NewEncoder(w).Encode(child)
		}
		_, _ = io.WriteString(w, ")")
	}
	switch v := live.(type) {
	case map[string]any:
		for _, element := range elements(ours) {
			if element.FieldName != nil {
				if child, ok := v[*element.FieldName]; ok {
					visit(element, child)
				}
			}
		}
	case []any:
		candidates := elements(ours)
		for _, item := range v {
			if element, ok := elementFor(candidates, item); ok {
				visit(element, item)
			}
		}
	}
}
