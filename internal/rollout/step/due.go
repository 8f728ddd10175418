package step

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Due reports whether an enforced object needs a write, for a rollout and for its plan alike. digest
// is the manifest's, entry is zero for an object that was never written, and live is nil for an absent one.
func Due(m *payload.Manifest, digest string, entry inventory.Entry, live *livestate.Summary) bool {
	switch {
	case entry.Manifest != digest || entry.Deleting:
		return true
	case live == nil:
		return !Expired(m, entry)
	}
	return live.UID != entry.UID || live.Digest != entry.Live || live.NeedsCleanup
}

// Removes reports whether a manifest deletes its object.
func Removes(m *payload.Manifest) bool { return removes(m) }

// Expired reports whether an absent object is a Job that succeeded, and that the cluster then deleted.
func Expired(m *payload.Manifest, entry inventory.Entry) bool {
	if !entry.Finished || entry.Expires {
		return entry.Finished
	}
	// An earlier operator did not record Expires.
	object, err := m.Object()
	if err != nil {
		return false
	}
	_, found, _ := unstructured.NestedInt64(object.Object, "spec", "ttlSecondsAfterFinished")
	return found
}

// Reruns reports whether the release with an image gives a failed Job another run. Each does so
// once, since it may have mended what the Job needs.
func Reruns(image string, entry inventory.Entry, live *livestate.Summary) bool {
	return live.Job().Failed && live.UID == entry.UID && entry.StartedBy != image
}

// Terminating reports whether an object's deletion holds a rollout. That of a Job which has succeeded is how it expires.
func Terminating(live *livestate.Summary) bool { return live.Terminating != "" && !isExpiring(live) }

// ScaledToZero reports whether a workload has been stopped although its manifest leaves the number of
// replicas open. That is undone, unless an autoscaler did it.
func ScaledToZero(m *payload.Manifest, live *livestate.Summary) bool {
	if live == nil || !live.Stopped || kinds.Of(m.ID.GroupKind()).PodTemplate == nil || m.ID == desiredstate.OperatorID {
		return false
	}
	object, err := m.Object()
	return err == nil && ownership.OmitsReplicas(object)
}
