package workload

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

const (
	// UnprobedUptime is how long a container with no readiness probe must run to count as up.
	UnprobedUptime = 10 * time.Second
	// crashMargin is how far a container must outlast its last run, since a kubelet reports late.
	crashMargin = 5 * time.Second
	// longRun is the run after which a kubelet forgets that a container has crashed, and so do we.
	longRun = 10 * time.Minute
	// troubleLimit bounds a description of a pod.
	troubleLimit = 400

	generationLabel = "pod-template-generation"
)

// Pod is all that is kept of a pod. It never quotes what a container printed, which may hold secrets.
type Pod struct {
	Name, Node string
	UID        types.UID
	// Revision is the hash by which its controller knows its template.
	Revision string
	// Generation is that of a DaemonSet's template, by which its controller knows it as well.
	Generation string
	// Ended is set once it has succeeded, failed or been evicted.
	Ready, Started, Terminating, Ended bool
	// OfJob is set for a Job's pod. That of a chart's test often has the labels that its Deployment selects.
	OfJob bool
	// NodeLost is set if the pod is marked unready although its kubelet last reported every container ready.
	NodeLost bool
	// Trouble says why it is not running properly. It is empty for a pod that is fine or merely starting.
	Trouble string
	// Unexplained says which Events may have a cause that its status lacks.
	Unexplained Stage
	// StableAt is when its containers will have run long enough to count as up. Until then, Crash
	// tells of one that has restarted, and Looping says that it has done so more than once.
	StableAt time.Time
	Crash    string
	Looping  bool
}

// SummarizePod reduces a pod.
func SummarizePod(pod *corev1.Pod) *Pod {
	p := &Pod{
		Name: pod.Name, Node: pod.Spec.NodeName, UID: pod.UID, Terminating: pod.DeletionTimestamp != nil,
		Revision:   cmp.Or(pod.Labels[appsv1.ControllerRevisionHashLabelKey], pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]),
		Generation: pod.Labels[generationLabel],
		Ended:      pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed,
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		p.OfJob = owner.Kind == kinds.Job.Kind
	}
	for _, c := range pod.Status.Conditions {
		p.Ready = p.Ready || c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			p.Node = intendedNode(pod)
			p.Trouble = fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, c.Message)
		}
	}
	statuses := pod.Status.ContainerStatuses
	p.NodeLost = !p.Ready && len(pod.Spec.ReadinessGates) == 0 && len(statuses) > 0
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, statuses) {
		p.NodeLost = p.NodeLost && status.Ready
		p.addContainer(pod, status)
	}
	if p.Trouble == "" && pod.Status.Phase == corev1.PodFailed {
		p.Trouble = fmt.Sprintf("pod %s failed (%s: %s)", pod.Name, pod.Status.Reason, pod.Status.Message)
	}
	if p.Terminating || pod.Status.Phase == corev1.PodSucceeded {
		p.Trouble = ""
	}
	p.Trouble = text.Line(p.Trouble, troubleLimit)
	return p
}

// PodTrouble returns a pod's Trouble.
func PodTrouble(pod *corev1.Pod) string { return SummarizePod(pod).Trouble }

// intendedNode returns the node that the DaemonSet controller has made a pod for, if any.
func intendedNode(pod *corev1.Pod) string {
	affinity := ptr.Deref(ptr.Deref(pod.Spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	for _, term := range ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).NodeSelectorTerms {
		if len(term.MatchFields) == 1 && len(term.MatchFields[0].Values) == 1 {
			return term.MatchFields[0].Values[0]
		}
	}
	return ""
}

// longRunning returns a container that should run for as long as its pod, and nil for any other.
func longRunning(pod *corev1.Pod, name string) *corev1.Container {
	for i, c := range pod.Spec.Containers {
		if c.Name == name && cmp.Or(pod.Spec.RestartPolicy, corev1.RestartPolicyAlways) == corev1.RestartPolicyAlways {
			return &pod.Spec.Containers[i]
		}
	}
	for i, c := range pod.Spec.InitContainers {
		if c.Name == name && IsSidecar(c) {
			return &pod.Spec.InitContainers[i]
		}
	}
	return nil
}

// IsSidecar reports whether an init container keeps running beside the others.
func IsSidecar(c corev1.Container) bool {
	return ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

func (p *Pod) addContainer(pod *corev1.Pod, status corev1.ContainerStatus) {
	container := longRunning(pod, status.Name)
	subject := fmt.Sprintf("container %s of pod %s ", status.Name, pod.Name)
	waiting, running, ended, last := status.State.Waiting, status.State.Running, status.State.Terminated, status.LastTerminationState.Terminated
	trouble := ""
	switch {
	case running != nil:
		p.Started = true
		if container != nil {
			p.addRun(subject, container, status)
		} else if last != nil {
			trouble = crashed(last, status.RestartCount > 1)
		}
	case ended != nil && (ended.ExitCode != 0 || container != nil):
		trouble = crashed(ended, last != nil)
	case waiting == nil || waiting.Reason == "" || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing":
	case waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff":
		cause := pullCause(waiting.Message)
		trouble = fmt.Sprintf("cannot pull %s (ErrImagePull: %s)", shortDigests(status.Image), cause)
		if cause == "" {
			trouble, p.Unexplained = fmt.Sprintf("cannot pull %s (%s)", shortDigests(status.Image), waiting.Reason), p.Unexplained|Starting
		}
	case waiting.Reason == "CrashLoopBackOff" && last != nil:
		trouble = crashed(last, true)
	case waiting.Reason == "CrashLoopBackOff":
		trouble = "keeps crashing (CrashLoopBackOff)"
	case waiting.Reason == "PostStartHookError": // Its message quotes the hook's output.
		trouble = "cannot start (PostStartHookError)"
	default:
		trouble = fmt.Sprintf("cannot start (%s: %s)", waiting.Reason, waiting.Message)
	}
	if end := cmp.Or(ended, last); container != nil && end != nil && end.Reason != "OOMKilled" && (container.LivenessProbe != nil || container.StartupProbe != nil || container.Lifecycle != nil) {
		p.Unexplained |= Survival
	}
	if p.Trouble == "" && trouble != "" {
		p.Trouble = subject + trouble
	}
}

// addRun notes how long a running container must stay up.
func (p *Pod) addRun(subject string, container *corev1.Container, status corev1.ContainerStatus) {
	var uptime time.Duration
	if container.ReadinessProbe == nil {
		uptime = UnprobedUptime
	}
	crash := ""
	if last := status.LastTerminationState.Terminated; last != nil {
		if run := last.FinishedAt.Sub(last.StartedAt.Time); run < longRun {
			uptime, crash = max(uptime, run+crashMargin), subject+crashed(last, status.RestartCount > 1)
			p.Looping = p.Looping || status.RestartCount > 1
		}
	}
	// Times are stored in whole seconds, rounded down.
	if at := status.State.Running.StartedAt.Add(uptime + time.Second); uptime > 0 && at.After(p.StableAt) {
		p.StableAt, p.Crash = at, cmp.Or(crash, p.Crash)
	}
}

// crashed words a crash loop in one way throughout its cycle, so that status need not follow that.
func crashed(end *corev1.ContainerStateTerminated, again bool) string {
	how := fmt.Sprintf("exit status %d, %s", end.ExitCode, end.Reason)
	if end.Reason == "StartError" { // The container never ran, so the message is the runtime's.
		how += ": " + end.Message
	}
	if again {
		return "keeps crashing (CrashLoopBackOff, last " + how + ")"
	}
	return "ended (" + how + ")"
}

var (
	// A kubelet and its runtime each wrap the cause of a failed pull, and name the image again.
	pullWrapping = regexp.MustCompile(`^(?:Back-off pulling|Failed to pull) image "[^"]*"(?:: )?(?:ErrImagePull: )?|rpc error: code = \w+ desc = |failed to (?:pull and unpack image|resolve reference) "[^"]*": `)
	longDigest   = regexp.MustCompile(`(sha256:[0-9a-f]{12})[0-9a-f]{52}`)
)

func pullCause(message string) string {
	return shortDigests(pullWrapping.ReplaceAllString(message, ""))
}

func shortDigests(s string) string { return longDigest.ReplaceAllString(s, "$1") }
