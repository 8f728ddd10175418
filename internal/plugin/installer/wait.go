package installer

import (
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// servedTimeout is how long a new CRD may take to be served.
const servedTimeout = 30 * time.Second

// startTime is longer than an operator takes to turn ready, if it reaches the API server.
const startTime = 25 * time.Second

// Wait returns once the operator runs and has installed image. show gets each state on the way,
// or the error that kept it from being read.
func (in Installer) Wait(ctx context.Context, image string, show func(State, error)) error {
	return in.waitForState(ctx, show, func(s State) (bool, error) { return s.hasInstalled(image) })
}

func (in Installer) waitForState(ctx context.Context, show func(State, error), done func(State) (bool, error)) error {
	watched := []watch.Spec{client.VersionSpec(), client.DeploymentSpec(), client.PodsSpec()}
	return in.Cluster.Wait(ctx, watched, func(ctx context.Context) (client.Outcome, error) {
		s, err := in.state(ctx)
		if ctx.Err() == nil {
			show(s, err)
		}
		if err != nil {
			return client.Outcome{Unreadable: true}, nil
		}
		finished, err := done(s)
		return client.Outcome{Done: finished}, err
	})
}

// onceServed repeats a write while its kind may still come to be served.
func (in Installer) onceServed(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(servedTimeout)
	return in.Cluster.Wait(ctx, []watch.Spec{{Resource: clusterconfig.CRDs()}}, func(context.Context) (client.Outcome, error) {
		err := try()
		if unserved := meta.IsNoMatchError(err) || apierrors.IsNotFound(err); unserved && time.Now().Before(deadline) {
			// An API server may serve a kind a moment after its CRD's last change.
			return client.Outcome{RecheckAt: time.Now().Add(time.Second)}, nil
		}
		return client.Outcome{Done: true}, err
	})
}

// hasInstalled reports whether the operator runs and has completed image. It returns an error if it never will.
func (s State) hasInstalled(image string) (bool, error) {
	d, history := s.Deployment, s.history()
	switch {
	case d == nil || s.ClusterVersion == nil:
		return false, errors.New("the operator's Deployment or the ClusterVersion has been deleted")
	case ptr.Deref(d.Spec.Replicas, 1) == 0:
		return false, errors.New("the operator has been stopped; start it with: kubectl scale -n " + names.Namespace + " deployment/" + names.Operator + " --replicas=1")
	}
	running := d.Status.ObservedGeneration == d.Generation && d.Status.AvailableReplicas > 0 && d.Status.UpdatedReplicas == d.Status.Replicas
	return running && len(history) > 0 && history[0].Image == image && cvstatus.Completed(history[0]), nil
}

func (s State) hasStopped() bool {
	if d := s.Deployment; d != nil && d.Status.ObservedGeneration < d.Generation {
		return false
	}
	return !slices.ContainsFunc(s.Pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
	})
}

// Trouble says what keeps the operator's pod from running, if anything.
func (s State) Trouble(now time.Time) string {
	for i := range s.Pods {
		if trouble := workload.PodTrouble(&s.Pods[i]); trouble != "" {
			return trouble
		}
		for _, c := range s.Pods[i].Status.ContainerStatuses {
			if running := c.State.Running; running != nil && !c.Ready && s.Pods[i].DeletionTimestamp == nil && now.Sub(running.StartedAt.Time) > startTime {
				return "pod " + s.Pods[i].Name + " does not turn ready, so it may not reach the API server; its log says why"
			}
		}
	}
	if s.Deployment != nil {
		for _, c := range s.Deployment.Status.Conditions {
			if c.Type == appsv1.DeploymentReplicaFailure {
				return c.Message
			}
		}
	}
	return ""
}
