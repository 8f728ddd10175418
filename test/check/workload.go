package check

import (
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// provingTime is how long a new container with no readiness probe must stay up.
const provingTime = 10 * time.Second

// workload has the fields of a Deployment, DaemonSet or StatefulSet that show how far it has rolled out.
type workload struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Replicas       *int32
		Template       corev1.PodTemplateSpec
		UpdateStrategy appsv1.StatefulSetUpdateStrategy
	}
	Status struct {
		ObservedGeneration                                              int64
		Replicas, UpdatedReplicas, AvailableReplicas                    int32
		DesiredNumberScheduled, UpdatedNumberScheduled, NumberAvailable int32
	}
}

func images(spec corev1.PodSpec) (images []string) {
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		images = append(images, c.Image)
	}
	return images
}

// rolledOut checks that a workload whose images have changed was running the new ones.
func (m moment) rolledOut(o release.Object) error {
	var want, before, have workload
	if err := o.Into(&want); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	wanted := images(want.Spec.Template.Spec)
	if old, ok := m.From.Find(o.ID); ok && old.Into(&before) == nil && slices.Equal(images(before.Spec.Template.Spec), wanted) {
		return nil
	}
	if !lastStatus(m.changes[m.address(o.ID)], &have) || have.Status.ObservedGeneration < have.Metadata.Generation || !slices.Equal(images(have.Spec.Template.Spec), wanted) {
		return errors.New("had not begun to roll out")
	}
	status := have.Status
	replicas, present, updated, available := ptr.Deref(have.Spec.Replicas, 1), status.Replicas, status.UpdatedReplicas, status.AvailableReplicas
	if o.Kind == "DaemonSet" {
		replicas, present, updated, available = status.DesiredNumberScheduled, status.DesiredNumberScheduled, status.UpdatedNumberScheduled, status.NumberAvailable
	}
	var partition int32
	if rolling := have.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		partition = ptr.Deref(rolling.Partition, 0)
	}
	if updated < max(replicas, present)-partition || available < replicas {
		return fmt.Errorf("had %d pods, with %d updated and %d available, and wanted %d", present, updated, available, replicas)
	}
	return m.podsStayedUp(o.Namespace, want.Spec.Template)
}

// podsStayedUp checks that the pods with a template, if the log shows any, were more than briefly up.
func (m moment) podsStayedUp(namespace string, template corev1.PodTemplateSpec) error {
	for at, changes := range m.changes {
		var pod corev1.Pod
		if at.resource != "pods" || at.namespace != namespace || deleted(changes[len(changes)-1]) || !lastStatus(changes, &pod) ||
			!labels.SelectorFromSet(template.Labels).Matches(labels.Set(pod.Labels)) || !slices.Equal(images(pod.Spec), images(template.Spec)) {
			continue
		}
		for _, c := range pod.Status.ContainerStatuses {
			if !c.Ready || c.State.Running == nil {
				return fmt.Errorf("had container %s of pod %s unready", c.Name, pod.Name)
			}
			var needed time.Duration
			if slices.ContainsFunc(pod.Spec.Containers, func(spec corev1.Container) bool { return spec.Name == c.Name && spec.ReadinessProbe == nil }) {
				needed = provingTime
			}
			if last := c.LastTerminationState.Terminated; last != nil {
				needed = max(needed, min(provingTime, last.FinishedAt.Sub(last.StartedAt.Time)))
			}
			if up := m.at.Sub(c.State.Running.StartedAt.Time); up < needed {
				return fmt.Errorf("had container %s of pod %s up for only %s, after %d restarts", c.Name, pod.Name, up.Round(time.Millisecond), c.RestartCount)
			}
		}
	}
	return nil
}
