package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// ClusterVersion reads the ClusterVersion.
func (s *Sandbox) ClusterVersion(ctx context.Context) (*configv1.ClusterVersion, error) {
	return s.Config.ConfigV1().ClusterVersions().Get(ctx, Name, metav1.GetOptions{})
}

// RequestUpdate sets spec.desiredUpdate as `oc adm upgrade` does.
func (s *Sandbox) RequestUpdate(ctx context.Context, update configv1.Update) error {
	patch, err := json.Marshal(map[string]map[string]configv1.Update{"spec": {"desiredUpdate": update}})
	if err != nil {
		return err
	}
	_, err = s.Config.ConfigV1().ClusterVersions().Patch(ctx, Name, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// Condition returns one condition of the ClusterVersion. If it is absent, its status is empty.
func Condition(cv *configv1.ClusterVersion, t configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	for _, c := range cv.Status.Conditions {
		if c.Type == t {
			return c
		}
	}
	return configv1.ClusterOperatorStatusCondition{Type: t}
}

// Completed reports whether the cluster has finished moving to a release.
func Completed(cv *configv1.ClusterVersion, r *release.Release) bool {
	history := cv.Status.History
	return len(history) > 0 && history[0].Image == r.Image && history[0].State == configv1.CompletedUpdate &&
		Condition(cv, configv1.OperatorProgressing).Status == configv1.ConditionFalse
}

// ErrOperatorExited ends a wait during which the operator's process ended.
var ErrOperatorExited = errors.New("the operator has exited")

// WaitFor watches the ClusterVersion until done accepts it or the operator exits. It returns the
// last one that it saw, and outlasts a restart of the API server.
func (s *Sandbox) WaitFor(ctx context.Context, done func(*configv1.ClusterVersion) bool) (*configv1.ClusterVersion, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if operator := s.Operator; operator != nil {
		go func() {
			select {
			case <-operator.Done():
				cancel(ErrOperatorExited)
			case <-ctx.Done():
			}
		}()
	}
	last := &configv1.ClusterVersion{}
	for {
		// With an older etcd, a watch that asks for the present state stays silent until the next write.
		options := metav1.ListOptions{FieldSelector: "metadata.name=" + Name}
		if list, err := s.Config.ConfigV1().ClusterVersions().List(ctx, options); err == nil && len(list.Items) > 0 {
			if last, options.ResourceVersion = &list.Items[0], list.ResourceVersion; done(last) {
				return last, nil
			}
		}
		if w, err := s.Config.ConfigV1().ClusterVersions().Watch(ctx, options); err == nil {
			for event := range w.ResultChan() {
				if cv, ok := event.Object.(*configv1.ClusterVersion); ok {
					if last = cv; done(cv) {
						w.Stop()
						return cv, nil
					}
				}
			}
		}
		select {
		case <-ctx.Done():
			return last, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// WaitCompleted waits until the cluster has finished moving to a release.
func (s *Sandbox) WaitCompleted(ctx context.Context, r *release.Release) error {
	cv, err := s.WaitFor(ctx, func(cv *configv1.ClusterVersion) bool { return Completed(cv, r) })
	if err != nil {
		return fmt.Errorf("waiting for %s to complete: %w\n%s", r.Version, err, Describe(cv))
	}
	return nil
}

// Describe gives the conditions and history of a ClusterVersion, one on each line.
func Describe(cv *configv1.ClusterVersion) string {
	var text string
	for _, c := range cv.Status.Conditions {
		text += fmt.Sprintf("  %s=%s %s: %s\n", c.Type, c.Status, c.Reason, c.Message)
	}
	for _, h := range cv.Status.History {
		text += fmt.Sprintf("  history: %s %s\n", h.Version, h.State)
	}
	return text
}
