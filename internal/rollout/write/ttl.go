package write

import (
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// holdingTTL calls write with an object, which if it is a Job is kept from expiring. If the server
// refuses that, as a policy with a limit on TTLs does, it writes the Job as given.
func holdingTTL(desired *unstructured.Unstructured, write func(*unstructured.Unstructured) (apply.Written, error)) (apply.Written, error) {
	seconds, found, _ := unstructured.NestedInt64(desired.Object, "spec", "ttlSecondsAfterFinished")
	if !found || seconds < 0 || seconds >= workload.HeldTTL || desired.GroupVersionKind().GroupKind() != kinds.Job {
		return write(desired)
	}
	held := desired.DeepCopy()
	// The server reports annotations that are no map.
	_ = unstructured.SetNestedField(held.Object, strconv.FormatInt(seconds, 10), "metadata", "annotations", names.JobTTLAnnotation)
	_ = unstructured.SetNestedField(held.Object, int64(workload.HeldTTL), "spec", "ttlSecondsAfterFinished")
	if result, err := write(held); !apply.IsDenial(err) {
		return result, err
	}
	return write(desired)
}
