package workload

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/text"
)

// PodTrouble says why a pod is not running properly. It is empty for a pod that is fine or is
// merely starting. It never quotes what a container printed, which may hold secrets.
func PodTrouble(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded {
		return ""
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return text.Line(fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, c.Message), 400)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if trouble := containerTrouble(container); trouble != "" {
			return text.Line(fmt.Sprintf("container %s of pod %s %s", container.Name, pod.Name, trouble), 400)
		}
	}
	return ""
}

func containerTrouble(status corev1.ContainerStatus) string {
	waiting, ended, last := status.State.Waiting, status.State.Terminated, status.LastTerminationState.Terminated
	switch {
	case status.Ready:
	case waiting != nil && (waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff"):
		return fmt.Sprintf("cannot pull %s (%s: %s)", status.Image, waiting.Reason, waiting.Message)
	case waiting != nil && waiting.Reason == "CrashLoopBackOff" && last != nil:
		return fmt.Sprintf("keeps crashing (CrashLoopBackOff, last exit status %d, %s)", last.ExitCode, last.Reason)
	case waiting != nil && waiting.Reason == "CrashLoopBackOff":
		return "keeps crashing (CrashLoopBackOff)"
	case waiting != nil && waiting.Reason != "" && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing":
		return fmt.Sprintf("cannot start (%s: %s)", waiting.Reason, waiting.Message)
	case ended != nil && ended.ExitCode != 0:
		return fmt.Sprintf("ended with exit status %d (%s)", ended.ExitCode, ended.Reason)
	}
	return ""
}
