package standin

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// startTime is how long a new pod is Pending.
	startTime = 300 * time.Millisecond
	// crashAfter is how long a crashing container runs, counted from the whole second in its status.
	crashAfter = 2 * time.Second
	// A kubelet waits from ten seconds to five minutes before it tries a container again.
	firstBackOff, lastBackOff = time.Second, 30 * time.Second
)

// runPod brings a pod's status up to date, as a kubelet would. behavior is that of its workload now.
func (s *StandIns) runPod(ctx context.Context, owner key, pod *corev1.Pod, behavior Behavior) (*corev1.Pod, error) {
	if len(pod.Status.ContainerStatuses) == 0 {
		if left := s.remaining(key{kindPod, pod.Namespace + "/" + pod.Name}, string(pod.UID), startTime); left > 0 {
			s.recheck(owner, left)
			return pod, nil
		}
	}
	if Behavior(pod.Annotations[behaviorAnnotation]) != behavior {
		behavior = Healthy // The pod is older than the trouble, or the trouble has been mended.
	}
	status, after := nextPodStatus(pod, behavior, time.Now())
	if s.recheck(owner, after); equality.Semantic.DeepEqual(status.ContainerStatuses, pod.Status.ContainerStatuses) {
		return pod, nil
	}
	return s.writePodStatus(ctx, pod, status)
}

// nextPodStatus returns a pod's status, and how long that lasts if time alone will change it.
// A behavior applies to the first container. The others run.
func nextPodStatus(pod *corev1.Pod, behavior Behavior, now time.Time) (status corev1.PodStatus, after time.Duration) {
	containers := slices.Clone(pod.Status.ContainerStatuses)
	if len(containers) == 0 {
		containers = runningSince(pod, metav1.NewTime(now)).ContainerStatuses
		containers[0].State = corev1.ContainerState{}
	}
	containers[0], after = nextContainerStatus(containers[0], pod.Spec.Containers[0].ReadinessProbe != nil, behavior, now)
	return podStatus(pod, containers, metav1.NewTime(now)), after
}

func nextContainerStatus(c corev1.ContainerStatus, probed bool, behavior Behavior, now time.Time) (next corev1.ContainerStatus, after time.Duration) {
	last := c.LastTerminationState.Terminated
	switch {
	case c.State.Running != nil && behavior == Crash:
		if after = c.State.Running.StartedAt.Add(crashAfter).Sub(now); after <= 0 {
			c.LastTerminationState = exited(c.State.Running.StartedAt, metav1.NewTime(now))
			c.State, after = waiting("CrashLoopBackOff", "back-off restarting failed container"), backOff(c.RestartCount)
		}
	case c.State.Running != nil:
	case last != nil:
		// The time in the status has lost its fraction of a second, which must not shorten the wait.
		if after = last.FinishedAt.Add(time.Second + backOff(c.RestartCount)).Sub(now); after <= 0 {
			c.State, after = running(metav1.NewTime(now)), 0
			c.RestartCount++
		}
	case behavior == NeverReady && !probed:
		// Without a probe, a container that runs is ready. So this one does not get that far.
		c.State = waiting("ContainerCreating", "")
	default:
		c.State = running(metav1.NewTime(now))
	}
	c.Started, c.Ready = new(c.State.Running != nil), c.State.Running != nil && behavior != NeverReady
	return c, after
}

func backOff(restarts int32) time.Duration { return min(firstBackOff<<min(restarts, 10), lastBackOff) }

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func running(since metav1.Time) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: since}}
}

func exited(started, finished metav1.Time) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error", StartedAt: started, FinishedAt: finished}}
}

// runningSince returns the status of a pod that has been ready since a time.
func runningSince(pod *corev1.Pod, since metav1.Time) corev1.PodStatus {
	var containers []corev1.ContainerStatus
	for _, c := range pod.Spec.Containers {
		containers = append(containers, corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: running(since), Started: new(true), Ready: true})
	}
	return podStatus(pod, containers, since)
}

// failedPod returns the status of a pod whose containers have all exited with an error, for good.
func failedPod(pod *corev1.Pod, started, now metav1.Time) corev1.PodStatus {
	var containers []corev1.ContainerStatus
	for _, c := range pod.Spec.Containers {
		containers = append(containers, corev1.ContainerStatus{Name: c.Name, Image: c.Image, State: exited(started, now), Started: new(false)})
	}
	return podStatus(pod, containers, now)
}

// podStatus derives a pod's phase and conditions from its containers, of which the first decides.
func podStatus(pod *corev1.Pod, containers []corev1.ContainerStatus, now metav1.Time) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &pod.CreationTimestamp, ContainerStatuses: containers}
	first, ready := containers[0], corev1.ConditionFalse
	switch {
	case first.Ready:
		ready = corev1.ConditionTrue
	case first.State.Terminated != nil:
		status.Phase = corev1.PodFailed
	case first.State.Waiting != nil && first.LastTerminationState.Terminated == nil:
		status.Phase = corev1.PodPending
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady && c.Status == ready {
			now = c.LastTransitionTime
		}
	}
	status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: pod.CreationTimestamp},
		{Type: corev1.ContainersReady, Status: ready, LastTransitionTime: now},
		{Type: corev1.PodReady, Status: ready, LastTransitionTime: now},
	}
	return status
}
