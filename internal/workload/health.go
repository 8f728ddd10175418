package workload

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/text"
)

// The reasons that a workload gives ClusterVersion's Failing condition.
const (
	NotAvailable   = "WorkloadNotAvailable"
	NotProgressing = "WorkloadNotProgressing"
)

// Health is how a workload is doing.
type Health struct {
	// Behind says what is left of the rollout, or that a Job has not finished. Empty means done.
	Behind string
	// Reason and Failure are set once the workload's controller has given up.
	Reason, Failure string
	// Available is set while enough pods serve, of whichever revision.
	Available bool
	// Selector selects the workload's pods.
	Selector string
	// Images maps each container of the template to its image.
	Images map[string]string
}

// Judge returns the health of a Deployment, DaemonSet, StatefulSet or Job, and nil for other kinds.
func Judge(object *unstructured.Unstructured) *Health {
	var health *Health
	switch object.GroupVersionKind().GroupKind() {
	case Deployment:
		health = judgeAs(object, deployment)
	case DaemonSet:
		health = judgeAs(object, daemonSet)
	case StatefulSet:
		health = judgeAs(object, statefulSet)
	case Job:
		health = judgeAs(object, job)
	default:
		return nil
	}
	health.Images = map[string]string{}
	for _, container := range Containers(object) {
		name, _ := container["name"].(string)
		health.Images[name], _ = container["image"].(string)
	}
	if object.GetDeletionTimestamp() != nil {
		health.Reason, health.Failure = NotAvailable, "it is being deleted"
	}
	health.Failure = text.Line(health.Failure, 500)
	return health
}

func judgeAs[T any](object *unstructured.Unstructured, judge func(*T) Health) *Health {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return &Health{Behind: "its status cannot be read: " + err.Error()}
	}
	return ptr.To(judge(typed))
}

const unobserved = "its controller has not seen the change"

func behind(observed bool, want, updated, total, available int32) string {
	switch {
	case !observed:
		return unobserved
	case updated < want:
		return fmt.Sprintf("%d of %d pods are updated", updated, want)
	case total > updated:
		return fmt.Sprintf("%d of %d pods are still old", total-updated, total)
	case available < want:
		return fmt.Sprintf("%d of %d pods are available", available, want)
	}
	return ""
}

func deployment(d *appsv1.Deployment) Health {
	status, want := d.Status, ptr.Deref(d.Spec.Replicas, 1)
	observed := status.ObservedGeneration >= d.Generation
	health := Health{
		Selector: metav1.FormatLabelSelector(d.Spec.Selector),
		Behind:   behind(observed, want, status.UpdatedReplicas, status.Replicas, status.AvailableReplicas),
	}
	conditions := map[appsv1.DeploymentConditionType]appsv1.DeploymentCondition{}
	for _, c := range status.Conditions {
		conditions[c.Type] = c
	}
	available, progressing, replicas := conditions[appsv1.DeploymentAvailable], conditions[appsv1.DeploymentProgressing], conditions[appsv1.DeploymentReplicaFailure]
	health.Available = status.AvailableReplicas > 0 && available.Status != corev1.ConditionFalse
	switch {
	case !observed: // The conditions are about an earlier template, which this one may mend.
	case replicas.Status == corev1.ConditionTrue:
		health.Reason, health.Failure = NotProgressing, "it cannot create pods: "+cmp.Or(replicas.Message, replicas.Reason)
	case progressing.Status != corev1.ConditionFalse:
	case available.Status == corev1.ConditionFalse:
		health.Reason, health.Failure = NotAvailable, "it is neither available nor progressing: "+cmp.Or(progressing.Message, progressing.Reason)
	case progressing.Reason == "ProgressDeadlineExceeded":
		health.Reason, health.Failure = NotProgressing, "its rollout is past its deadline: "+cmp.Or(progressing.Message, progressing.Reason)
	}
	return health
}

func daemonSet(d *appsv1.DaemonSet) Health {
	status := d.Status
	return Health{
		Selector:  metav1.FormatLabelSelector(d.Spec.Selector),
		Available: status.ObservedGeneration > 0 && (status.NumberAvailable > 0 || status.DesiredNumberScheduled == 0),
		Behind: behind(status.ObservedGeneration >= d.Generation, status.DesiredNumberScheduled,
			status.UpdatedNumberScheduled, status.UpdatedNumberScheduled, status.NumberAvailable),
	}
}

func statefulSet(s *appsv1.StatefulSet) Health {
	status := s.Status
	return Health{
		Selector:  metav1.FormatLabelSelector(s.Spec.Selector),
		Available: status.AvailableReplicas > 0,
		Behind: behind(status.ObservedGeneration >= s.Generation, ptr.Deref(s.Spec.Replicas, 1),
			status.UpdatedReplicas, status.Replicas, status.AvailableReplicas),
	}
}

func job(j *batchv1.Job) Health {
	health := Health{Selector: metav1.FormatLabelSelector(j.Spec.Selector), Behind: "it has not finished"}
	for _, c := range j.Status.Conditions {
		switch {
		case c.Status != corev1.ConditionTrue:
		case c.Type == batchv1.JobComplete:
			health.Behind, health.Available = "", true
		case c.Type == batchv1.JobFailed:
			health.Reason = NotProgressing
			health.Failure = fmt.Sprintf("it failed: %s; delete it to run it again", cmp.Or(c.Message, c.Reason))
		}
	}
	return health
}
