package installer

import (
	"context"
	"errors"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

const pollPeriod = 250 * time.Millisecond

// Wait returns once the operator runs and has installed image. show gets each state on the way,
// or the error that kept it from being read.
func (c *Cluster) Wait(ctx context.Context, image string, show func(State, error)) error {
	return wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		s, err := c.state(ctx)
		if ctx.Err() == nil {
			show(s, err)
		}
		d, history := s.Deployment, s.history()
		switch {
		case err != nil:
			return false, nil
		case d == nil || s.ClusterVersion == nil:
			return false, errors.New("the operator's Deployment or the ClusterVersion has been deleted")
		case ptr.Deref(d.Spec.Replicas, 1) == 0:
			return false, errors.New("the operator has been stopped; start it with: kubectl scale -n " + namespace + " deployment/" + operator + " --replicas=1")
		}
		running := d.Status.ObservedGeneration == d.Generation && d.Status.AvailableReplicas > 0 && d.Status.UpdatedReplicas == d.Status.Replicas
		return running && len(history) > 0 && history[0].Image == image && history[0].State == configv1.CompletedUpdate, nil
	})
}

// Trouble says what keeps the operator's pod from running, if anything.
func (s State) Trouble() string {
	for i := range s.Pods {
		if trouble := workload.PodTrouble(&s.Pods[i]); trouble != "" {
			return trouble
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
