package workload

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// HeldTTL is a Job's ttlSecondsAfterFinished until its success is on record, while an annotation keeps
// the real one. A Job that expires takes its outcome with it, perhaps before anyone has seen it.
const HeldTTL = math.MaxInt32

// JobState is what only a Job has.
type JobState struct {
	Succeeded, Failed bool
	// TTL is the real ttlSecondsAfterFinished, and Held says that HeldTTL stands in its place.
	TTL  *int32
	Held bool
	// Occasion is the install, update or rollback that it was created for, if it says when it runs.
	Occasion string
}

// Expiring reports whether the Job has succeeded, and the cluster will delete it.
func (j JobState) Expiring() bool { return j.Succeeded && j.TTL != nil }

func job(j *batchv1.Job) Health {
	state := &JobState{TTL: j.Spec.TTLSecondsAfterFinished, Occasion: j.Annotations[names.OccasionAnnotation]}
	if seconds, err := strconv.ParseInt(j.Annotations[names.JobTTLAnnotation], 10, 32); err == nil && ptr.Deref(state.TTL, 0) == HeldTTL {
		state.TTL, state.Held = new(int32(seconds)), seconds != HeldTTL
	}
	health := Health{Selector: metav1.FormatLabelSelector(j.Spec.Selector), Behind: "it has not finished", Job: state}
	if ptr.Deref(j.Spec.Suspend, false) {
		health.Behind = "it is suspended"
	}
	for _, c := range j.Status.Conditions {
		switch {
		case c.Status != corev1.ConditionTrue:
		case c.Type == batchv1.JobComplete:
			health.Behind, health.Available, state.Succeeded = "", true, true
		case c.Type == batchv1.JobFailed:
			health.Reason, state.Failed = NotProgressing, true
			health.Failure = fmt.Sprintf("it failed: %s; see its logs (kubectl logs %s), and delete it to run it again (kubectl delete %[2]s)",
				cmp.Or(c.Message, c.Reason), "-n "+j.Namespace+" job/"+j.Name)
		}
	}
	return health
}
