package workload

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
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
	// Note tells of a rollout that is meant to stop short.
	Note string
	// Observed is set once its controller has seen its spec, and Replacing while pods of an earlier template are to go.
	Observed, Replacing bool
	// Wanted is how many pods it should have.
	Wanted int32
	// Revision is a StatefulSet's update revision, or the number of a Deployment's or DaemonSet's template.
	Revision string
	// Reason and Failure are set once the workload's controller has given up.
	Reason, Failure string
	// Available is set while enough pods serve, of whichever revision.
	Available bool
	// Selector selects the workload's pods.
	Selector string
	// Images maps each container of the template to its image.
	Images map[string]string

	// At most one of these is set, by kind.
	DaemonSet   *DaemonSetState
	StatefulSet *StatefulSetState
	Job         *JobState
}

// DaemonSetState is what only a DaemonSet has.
type DaemonSetState struct {
	// Template is a digest of its pod template, and Updated says that every node's pod has that.
	Template string
	Updated  bool
	// Unavailable counts the nodes without an available pod, of which its strategy allows MaxUnavailable.
	Unavailable, MaxUnavailable int32
}

// StatefulSetState is what only a StatefulSet has.
type StatefulSetState struct {
	Name, CurrentRevision string
	// Rolling is set if its strategy is RollingUpdate.
	Rolling                 bool
	Partition, FirstOrdinal int32
}

// Judge returns the health of a Deployment, DaemonSet, StatefulSet or Job, and nil for other kinds.
func Judge(object *unstructured.Unstructured) *Health {
	var health *Health
	switch object.GroupVersionKind().GroupKind() {
	case kinds.Deployment:
		health = judgeAs(object, deployment)
	case kinds.DaemonSet:
		health = judgeAs(object, daemonSet)
	case kinds.StatefulSet:
		health = judgeAs(object, statefulSet)
	case kinds.Job:
		health = judgeAs(object, job)
	default:
		return nil
	}
	if health.Wanted == 0 && health.DaemonSet != nil {
		health.Note = "it matches no node, so no pod runs its template"
	} else if health.Wanted == 0 && health.Job == nil {
		health.Note = "it is scaled to zero, so no pod runs its template"
	}
	health.Images = map[string]string{}
	for _, container := range Containers(object) {
		name, _ := container["name"].(string)
		health.Images[name], _ = container["image"].(string)
	}
	if object.GetDeletionTimestamp() != nil {
		health.Reason, health.Failure = NotAvailable, Deletion(object)
	}
	health.Failure = text.Line(health.Failure, 500)
	return health
}

// Deletion describes an object of any kind that is being deleted, with what it waits for.
func Deletion(object *unstructured.Unstructured) string {
	finalizers := object.GetFinalizers()
	if object.GroupVersionKind().GroupKind() == kinds.Namespace {
		inSpec, _, _ := unstructured.NestedStringSlice(object.Object, "spec", "finalizers")
		finalizers = append(finalizers, inSpec...)
	}
	if len(finalizers) == 0 {
		return "it is being deleted"
	}
	return text.Line("it is being deleted, and waits for the finalizer "+strings.Join(finalizers, " and "), 300)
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
		Observed: observed, Replacing: status.Replicas > status.UpdatedReplicas, Wanted: want, Revision: d.Annotations[RevisionAnnotation],
	}
	if d.Spec.Paused && observed && status.UpdatedReplicas < want {
		health.Behind += ", and it is paused"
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

const onDelete = ", and its strategy is OnDelete: delete the old pods"

func daemonSet(d *appsv1.DaemonSet) Health {
	status, want := d.Status, d.Status.DesiredNumberScheduled
	observed := status.ObservedGeneration >= d.Generation
	template, _ := json.Marshal(d.Spec.Template) // It was decoded from JSON.
	health := Health{
		Selector:  metav1.FormatLabelSelector(d.Spec.Selector),
		Available: status.ObservedGeneration > 0 && (status.NumberAvailable > 0 || want == 0),
		Behind:    behind(observed, want, status.UpdatedNumberScheduled, status.UpdatedNumberScheduled, status.NumberAvailable),
		Observed:  observed, Replacing: status.UpdatedNumberScheduled < status.CurrentNumberScheduled, Wanted: want,
		Revision: d.Annotations[appsv1.DeprecatedTemplateGeneration],
	}
	health.DaemonSet = &DaemonSetState{
		Template: fmt.Sprintf("%.8x", sha256.Sum256(template)), Updated: observed && !health.Replacing, Unavailable: want - status.NumberAvailable,
	}
	if rolling := d.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		allowed, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, int(want), true) // The server has validated it.
		health.DaemonSet.MaxUnavailable = int32(allowed)
	}
	if d.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType && observed && health.Replacing {
		health.Behind += onDelete
	}
	return health
}

func statefulSet(s *appsv1.StatefulSet) Health {
	status, want := s.Status, ptr.Deref(s.Spec.Replicas, 1)
	observed := status.ObservedGeneration >= s.Generation
	set := &StatefulSetState{
		Name: s.Name, CurrentRevision: status.CurrentRevision, Rolling: s.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType,
		FirstOrdinal: ptr.Deref(s.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start,
	}
	if rolling := s.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		set.Partition = min(ptr.Deref(rolling.Partition, 0), want)
	}
	// The pods below a partition count as updated, as they do for kubectl rollout status.
	kept := max(min(set.Partition, want-status.UpdatedReplicas), 0)
	updated := status.UpdatedReplicas + kept
	health := Health{
		Selector: metav1.FormatLabelSelector(s.Spec.Selector), Available: status.AvailableReplicas > 0,
		Behind:   behind(observed, want, updated, status.Replicas, status.AvailableReplicas),
		Observed: observed, Replacing: status.Replicas > updated, Wanted: want, Revision: status.UpdateRevision, StatefulSet: set,
	}
	if kept > 0 {
		health.Note = fmt.Sprintf("its partition of %d keeps %d of %d pods at an earlier revision", set.Partition, kept, want)
	}
	switch {
	case !observed || updated >= want:
	case kept > 0:
		health.Behind = fmt.Sprintf("%d of the %d pods above its partition are updated", status.UpdatedReplicas, want-kept)
	case !set.Rolling && health.Replacing:
		health.Behind += onDelete
	}
	return health
}
