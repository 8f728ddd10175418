package step

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Due reports whether an enforced object needs a write, for a rollout and for its plan alike. digest
// is the manifest's, entry is zero for an object that was never written, and live is nil for an absent one.
func Due(m *payload.Manifest, digest string, entry inventory.Entry, live *objects.Summary) bool {
	switch {
	case entry.Manifest != digest || entry.Deleting:
		return true
	case live == nil:
		return !entry.Finished || !expires(m)
	}
	return live.UID != entry.UID || live.Digest != entry.Live || live.Impure
}

// Removes reports whether a manifest deletes its object.
func Removes(m *payload.Manifest) bool { return removes(m) }

// expires reports whether a manifest is a Job that the cluster deletes once it has finished.
func expires(m *payload.Manifest) bool {
	object, err := m.Object()
	if err != nil || m.ID.GroupKind() != workload.Job {
		return false
	}
	_, found, _ := unstructured.NestedInt64(object.Object, "spec", "ttlSecondsAfterFinished")
	return found
}
