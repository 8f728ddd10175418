package livestate

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Pods is the resource of pods.
var Pods = corev1.SchemeGroupVersion.WithResource("pods")

func podsOf(id payload.ID, live *Summary) watch.Spec {
	return watch.Spec{Resource: Pods, Namespace: id.Namespace, Labels: live.Health.Selector}
}

func autoscalersOf(id payload.ID) watch.Spec {
	return watch.Spec{Resource: autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers"), Namespace: id.Namespace}
}

// list returns what a watch on other people's objects holds. Any change among them is one topic.
func list[T any](v *View, spec watch.Spec, summarize func(*unstructured.Unstructured) T) ([]T, watch.State) {
	// No object can have this name, so no manifest shares the topic.
	topic := payload.ID{Kind: spec.Resource.Resource, Namespace: spec.Namespace, Name: "?" + spec.Labels + spec.Fields}
	v.Topics = append(v.Topics, topic)
	source := use(v, spec, summarize, func(watch.Key) payload.ID { return topic })
	state := source.State()
	return source.List(), state
}

// Survey looks over a workload's pods. With events, it also asks what keeps one from turning ready.
// The survey means nothing unless the state is Known.
func (v *View) Survey(id payload.ID, live *Summary, events bool) (workload.Survey, watch.State) {
	pods, state := list(v, podsOf(id, live), watch.Part(workload.SummarizePod))
	var revisions []revision
	if spec, kept := revisionsOf(id, live); kept {
		var listed watch.State
		if revisions, listed = list(v, spec, summarizeRevision); listed.Phase == watch.Pending {
			return workload.Survey{}, watch.State{}
		}
	}
	survey := workload.SurveyPods(live.Health, pods, wantedRevision(id, live, revisions), time.Now())
	switch {
	case !events || !state.HasSynced:
	case survey.EventStage != 0:
		survey.Explain(workload.Latest(v.warnings(id.Namespace, survey.EventPod.UID), survey.EventStage))
	case survey.Cause() == "" && live.Health.Behind != "" && (live.Health.Job == nil || !survey.Seen):
		survey.Explain(workload.Latest(v.warnings(id.Namespace, live.UID), workload.Starting))
	}
	return survey, state
}

func (v *View) warnings(namespace string, subject types.UID) []workload.Warning {
	spec := watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("events"), Namespace: namespace, Fields: "type=Warning,involvedObject.uid=" + string(subject)}
	warnings, _ := list(v, spec, watch.Part(workload.SummarizeWarning))
	return warnings
}

// unseenRevision stands for a revision that the watch has yet to show. No pod can have it as a label.
const unseenRevision = "?"

// revision is a ReplicaSet or a ControllerRevision.
type revision struct {
	owner  types.UID
	number int64
	hash   string
}

func summarizeRevision(object *unstructured.Unstructured) revision {
	labels := object.GetLabels()
	r := revision{hash: cmp.Or(labels[appsv1.ControllerRevisionHashLabelKey], labels[appsv1.DefaultDeploymentUniqueLabelKey])}
	if owner := metav1.GetControllerOf(object); owner != nil {
		r.owner = owner.UID
	}
	if r.number, _, _ = unstructured.NestedInt64(object.Object, "revision"); r.number == 0 {
		r.number, _ = strconv.ParseInt(object.GetAnnotations()[workload.RevisionAnnotation], 10, 64)
	}
	return r
}

// revisionsOf selects the objects in which a workload's controller keeps its revisions. kept is false
// for a kind whose own status names the wanted one.
func revisionsOf(id payload.ID, live *Summary) (spec watch.Spec, kept bool) {
	spec = watch.Spec{Namespace: id.Namespace, Labels: live.Health.Selector}
	switch id.GroupKind() {
	case kinds.Deployment:
		spec.Resource, spec.MetadataOnly = appsv1.SchemeGroupVersion.WithResource("replicasets"), true
	case kinds.DaemonSet:
		spec.Resource = appsv1.SchemeGroupVersion.WithResource("controllerrevisions")
	}
	return spec, !spec.Resource.Empty()
}

// wantedRevision returns the label that the pods of a workload's latest template have, or "" if that
// cannot be told. It may modify revisions.
func wantedRevision(id payload.ID, live *Summary, revisions []revision) string {
	if _, kept := revisionsOf(id, live); !kept {
		return live.Health.Revision
	}
	revisions = slices.DeleteFunc(revisions, func(r revision) bool { return r.owner != live.UID })
	if len(revisions) == 0 {
		return ""
	}
	latest := slices.MaxFunc(revisions, func(a, b revision) int { return cmp.Compare(a.number, b.number) })
	if number, _ := strconv.ParseInt(live.Health.Revision, 10, 64); id.GroupKind() == kinds.Deployment && latest.number < number {
		return unseenRevision
	}
	return latest.hash
}

// scaleTarget returns the workload that a HorizontalPodAutoscaler scales.
func scaleTarget(autoscaler *autoscalingv2.HorizontalPodAutoscaler) payload.ID {
	ref := autoscaler.Spec.ScaleTargetRef
	// KEDA and others may leave the API version out.
	kind := schema.FromAPIVersionAndKind(cmp.Or(ref.APIVersion, appsv1.SchemeGroupVersion.String()), ref.Kind)
	return payload.ID{Group: kind.Group, Kind: kind.Kind, Namespace: autoscaler.Namespace, Name: ref.Name}
}

// Autoscaled reports whether a HorizontalPodAutoscaler targets a workload.
func (v *View) Autoscaled(id payload.ID) (bool, watch.State) {
	targets, state := list(v, autoscalersOf(id), watch.Part(scaleTarget))
	return slices.Contains(targets, id), state
}
