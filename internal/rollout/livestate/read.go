package livestate

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// WorkloadResource returns how the server serves a Deployment, DaemonSet or StatefulSet.
func WorkloadResource(id payload.ID) kube.Resource {
	return kube.Resource{GroupVersionResource: appsv1.SchemeGroupVersion.WithResource(kinds.Of(id.GroupKind()).WorkloadResource), Namespaced: true}
}

// ReadSurvey is View.Survey for a program that asks once. It does not read Events.
func ReadSurvey(ctx context.Context, client *kube.Client, id payload.ID, live *Summary) (workload.Survey, error) {
	pods, err := read(ctx, client, podsOf(id, live), watch.Part(workload.SummarizePod))
	if err != nil {
		return workload.Survey{}, err
	}
	var revisions []revision
	if spec, kept := revisionsOf(id, live); kept {
		revisions, _ = read(ctx, client, spec, summarizeRevision) // Without them every pod counts, as it does for a view.
	}
	return workload.SurveyPods(live.Health, pods, wantedRevision(id, live, revisions), time.Now()), nil
}

// ReadAutoscaled is View.Autoscaled for a program that asks once.
func ReadAutoscaled(ctx context.Context, client *kube.Client, id payload.ID) (bool, error) {
	targets, err := read(ctx, client, autoscalersOf(id), watch.Part(scaleTarget))
	return slices.Contains(targets, id), err
}

// read lists what a watch with a spec would hold.
func read[T any](ctx context.Context, client *kube.Client, spec watch.Spec, summarize func(*unstructured.Unstructured) T) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	list, err := client.Dynamic.Resource(spec.Resource).Namespace(spec.Namespace).List(ctx, metav1.ListOptions{LabelSelector: spec.Labels})
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", spec.Resource.Resource, err)
	}
	summaries := make([]T, len(list.Items))
	for i := range list.Items {
		summaries[i] = summarize(&list.Items[i])
	}
	return summaries, nil
}
