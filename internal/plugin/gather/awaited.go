package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
)

// The limits on what is read about the objects that hold a cluster up.
const (
	maxObjects                    = 100
	maxPodsRead, maxPodsKept      = 500, 5
	maxEventsRead, maxEventsKept  = 5000, 300
	maxLogs, maxLogBytes          = 40, 1 << 20
	maxLogBytesRead               = 8 * maxLogBytes
	operatorLogLines, podLogLines = 2000, 100
)

// reference names an object by its kind, or else by its resource.
type reference struct{ group, kind, resource, namespace, name string }

// fileName escapes each part, so that no name leads out of the folder.
func fileName(parts ...string) string {
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.QueryEscape(cmp.Or(part, "_cluster")), "..", "%2E%2E")
	}
	return path.Join(parts...)
}

// awaited returns the objects that are waited for, and then those of awaited or unhealthy ClusterOperators.
func (c *collector) awaited() (refs []reference) {
	var operators []string
	if c.state.Version != nil && c.state.Runner != client.Ours {
		operators = cvstatus.AwaitedInMessage(c.state.Version.Status)
	}
	for _, w := range c.waits() {
		if w.ID().GroupKind() == kinds.ClusterOperator {
			operators = append(operators, w.Name)
		} else {
			refs = append(refs, reference{group: w.Group, kind: w.Kind, namespace: w.Namespace, name: w.Name})
		}
	}
	for _, co := range c.state.Operators {
		status := func(name configv1.ClusterStatusConditionType) configv1.ConditionStatus {
			return cvstatus.FindIn(co.Status.Conditions, name).Status
		}
		if !slices.Contains(operators, co.Name) && status(configv1.OperatorAvailable) != configv1.ConditionFalse && status(configv1.OperatorDegraded) != configv1.ConditionTrue {
			continue
		}
		for _, o := range co.Status.RelatedObjects {
			if ref := (reference{group: o.Group, resource: o.Resource, namespace: o.Namespace, name: o.Name}); o.Name != "" && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// resolve finds where the server keeps an object.
func (c *collector) resolve(ctx context.Context, ref reference) (schema.GroupVersionResource, error) {
	if ref.kind != "" {
		resource, err := c.AnyVersion(ctx, schema.GroupVersionKind{Group: ref.group, Version: "v1", Kind: ref.kind})
		return resource.GroupVersionResource, err
	}
	resource := schema.GroupVersionResource{Group: ref.group, Version: "v1", Resource: ref.resource}
	if ref.group == "" {
		return resource, nil
	} else if strings.Contains(ref.group, "/") {
		return resource, errors.New("that is no API group")
	}
	var group metav1.APIGroup
	err := c.Core.RESTClient().Get().AbsPath("/apis", ref.group).Do(ctx).Into(&group)
	resource.Version = group.PreferredVersion.Version
	return resource, err
}

func (c *collector) readAwaited(ctx context.Context) {
	refs := c.awaited()
	if len(refs) > maxObjects {
		c.gap("awaited and related objects: only the first %d of %d were read", maxObjects, len(refs))
	}
	for _, ref := range refs[:min(len(refs), maxObjects)] {
		what := cmp.Or(ref.kind, ref.resource) + " " + path.Join(ref.namespace, ref.name)
		resource, err := c.resolve(ctx, ref)
		if c.failed(what, err) {
			continue
		} else if resource.Group == "" && strings.EqualFold(resource.Resource, "secrets") {
			c.gap("%s: Secrets are never read", what)
			continue
		}
		if ref.namespace != "" {
			c.involved[ref.namespace] = append(c.involved[ref.namespace], ref.name)
		}
		object, err := c.get(ctx, watch.Spec{Resource: resource, Namespace: ref.namespace, Name: ref.name})
		if c.failed(what, err) {
			continue
		}
		s, pods := objectShape(), watch.Spec{Resource: client.PodsSpec().Resource, Namespace: ref.namespace}
		if resource.Group == "apps" || resource.Group == "batch" {
			s, pods.Labels = workloadShape(), selectorOf(object)
		}
		c.add(fileName("objects", ref.namespace, resource.GroupResource().String(), ref.name+".json"), s, object)
		if resource.GroupResource() == corev1.Resource("namespaces") {
			pods.Namespace = ref.name
			c.readPods(ctx, pods, false)
		} else if pods.Labels != "" {
			c.readPods(ctx, pods, false)
		}
	}
}

// selectorOf returns the selector of a workload's pods, or nothing.
func selectorOf(object *unstructured.Unstructured) string {
	fields, found, _ := unstructured.NestedMap(object.Object, "spec", "selector")
	var selector metav1.LabelSelector
	if !found || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector) != nil {
		return ""
	}
	parsed, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return ""
	}
	return parsed.String()
}

// logSource is a container whose log is wanted.
type logSource struct {
	namespace, pod string
	// number tells the pod's containers apart in the file's name, since a parameter may have named them.
	number  int
	options corev1.PodLogOptions
}

// readPods adds a few of the pods that a spec selects, those in trouble first.
func (c *collector) readPods(ctx context.Context, spec watch.Spec, operator bool) {
	var troubled, fine []*corev1.Pod
	c.list(ctx, spec, maxPodsRead, func(object *unstructured.Unstructured) {
		c.known.learnEnvironment(object.Object)
		if pod := watch.Typed[corev1.Pod](object); workload.SummarizePod(pod).Ready || pod.Status.Phase == corev1.PodSucceeded {
			fine = append(fine, pod)
		} else {
			troubled = append(troubled, pod)
		}
	})
	pods := slices.Concat(troubled, fine)
	if len(pods) > maxPodsKept {
		c.gap("pods in %s: of a set of %d, of which %d are not ready, only %d are kept", spec.Namespace, len(pods), len(troubled), maxPodsKept)
	}
	for i, pod := range pods[:min(len(pods), maxPodsKept)] {
		for _, status := range pod.Status.ContainerStatuses {
			if waiting := status.State.Waiting; waiting != nil && waiting.Reason == "PostStartHookError" && !c.PodLogs {
				waiting.Message = withheld // It quotes the hook's output.
			}
		}
		c.add(fileName("objects", pod.Namespace, "pods", pod.Name+".json"), podShape(), pod)
		c.involved[pod.Namespace] = append(c.involved[pod.Namespace], pod.Name)
		ours, lines := operator && c.state.Runner != client.Upstream && !client.IsUpstream(pod.Spec), int64(podLogLines)
		if operator {
			lines = operatorLogLines
		} else if i >= len(troubled) {
			continue
		}
		if !ours && !c.PodLogs {
			c.gap("the logs of pod %s/%s: left out without --pod-logs", pod.Namespace, pod.Name)
			continue
		}
		for j, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			source := logSource{pod.Namespace, pod.Name, j + 1, corev1.PodLogOptions{Container: container.Name, TailLines: &lines}}
			if container.State.Waiting == nil {
				c.wantLog(source)
			}
			if source.options.Previous = true; container.LastTerminationState.Terminated != nil {
				c.wantLog(source)
			}
		}
	}
}

func (s logSource) file() string {
	name := fmt.Sprintf("container-%d.log", s.number)
	if s.options.Previous {
		name = "previous-" + name
	}
	return fileName("logs", s.namespace, s.pod, name)
}

func (c *collector) wantLog(source logSource) {
	if !slices.ContainsFunc(c.logs, func(other logSource) bool { return other.file() == source.file() }) {
		c.logs = append(c.logs, source)
	}
}

// readLogs comes last, since a node that is down keeps a request waiting.
func (c *collector) readLogs(ctx context.Context) {
	if c.known.withholds() {
		return
	} else if len(c.logs) > maxLogs {
		c.gap("logs: only the first %d of %d were read", maxLogs, len(c.logs))
	}
	for _, source := range c.logs[:min(len(c.logs), maxLogs)] {
		stream, err := c.Core.Pods(source.namespace).GetLogs(source.pod, &source.options).Stream(ctx)
		if err != nil {
			if request, ok := errors.AsType[*url.Error](err); ok {
				err = request.Err // The URL names the container.
			}
			c.failed(source.file(), err)
			continue
		}
		content, err := io.ReadAll(io.LimitReader(stream, maxLogBytesRead))
		_ = stream.Close() // It was only read.
		log := string(content)
		if c.failed(source.file(), err) || len(log) == maxLogBytesRead {
			log = log[:strings.LastIndexByte(log, '\n')+1] // The start of a value might not be recognized.
			c.gap("%s: its end could not be read", source.file())
		} else if lines := *source.options.TailLines; int64(strings.Count(log, "\n")) >= lines {
			c.gap("%s: only its last %d lines were read", source.file(), lines)
		}
		if len(log) > maxLogBytes {
			_, log, _ = strings.Cut(log[len(log)-maxLogBytes:], "\n")
			c.gap("%s: its start is cut, as a log may have %d MiB", source.file(), maxLogBytes>>20)
		}
		c.documents = append(c.documents, document{name: source.file(), content: log})
	}
}

// quotesOutput reports whether the kubelet puts what a probe or hook has printed into an Event.
func quotesOutput(event *corev1.Event) bool {
	return slices.Contains([]string{"Unhealthy", "ProbeWarning", "FailedPostStartHook", "FailedPreStopHook"}, event.Reason)
}

// readEvents adds the newest Events about the gathered objects, and about those that are named after them, as ReplicaSets are.
func (c *collector) readEvents(ctx context.Context) {
	for _, namespace := range slices.Sorted(maps.Keys(c.involved)) {
		events := []*corev1.Event{}
		c.list(ctx, watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("events"), Namespace: namespace}, maxEventsRead, func(object *unstructured.Unstructured) {
			event := watch.Typed[corev1.Event](object)
			if quotesOutput(event) && !c.PodLogs {
				event.Message = workload.SummarizeWarning(event).Message
			}
			if slices.ContainsFunc(c.involved[namespace], func(name string) bool { return strings.HasPrefix(event.InvolvedObject.Name, name) }) {
				events = append(events, event)
			}
		})
		slices.SortStableFunc(events, func(a, b *corev1.Event) int {
			return cmp.Or(b.LastTimestamp.Time, b.CreationTimestamp.Time).Compare(cmp.Or(a.LastTimestamp.Time, a.CreationTimestamp.Time))
		})
		if len(events) > maxEventsKept {
			c.gap("events in %s: only the newest %d of %d are kept", namespace, maxEventsKept, len(events))
		}
		c.add(fileName("events", namespace+".json"), eventShape(), events[:min(len(events), maxEventsKept)])
	}
}
