package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
)

// neglect is how long an administrator leaves a trouble after seeing it. It is the operator's
// chance to go on regardless, and is longer than the rest of an update takes.
const neglect = 1500 * time.Millisecond

// trouble is something that goes wrong in the cluster itself, and is later put right.
type trouble interface {
	fmt.Stringer
	// arrange is called before the update is requested.
	arrange(ctx context.Context, r *run) error
	// play runs beside the update, and returns once the trouble is over.
	play(ctx context.Context, r *run) error
}

func until(ctx context.Context, what string, done func(context.Context) (bool, error)) error {
	if err := wait.PollUntilContextCancel(ctx, 25*time.Millisecond, true, done); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

// inTurn runs steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func leaveUnattended(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(neglect):
	}
}

func (r *run) behave(ctx context.Context, id release.ID, behavior standin.Behavior) error {
	return r.SetBehavior(ctx, standin.Workload(id.Kind, id.Name), behavior)
}

func (r *run) remove(ctx context.Context, id release.ID) error {
	err := r.client(id).Delete(ctx, id.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (b *bench) exists(ctx context.Context, id release.ID) (bool, error) {
	_, err := b.client(id).Get(ctx, id.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// failingJob fails until the administrator, told so by status, mends the cause and deletes it.
type failingJob struct {
	job release.ID
	// restart has the operator killed while the Job lies failed.
	restart bool
}

func (f failingJob) String() string {
	if f.restart {
		return "failing-job-" + f.job.Name + "-and-restart"
	}
	return "failing-job-" + f.job.Name
}

func (f failingJob) arrange(ctx context.Context, r *run) error {
	return r.behave(ctx, f.job, standin.Fail)
}

func (f failingJob) play(ctx context.Context, r *run) error {
	if err := until(ctx, "status to say how to run "+f.job.Name+" again", func(ctx context.Context) (bool, error) {
		cv, err := r.ClusterVersion(ctx)
		if err != nil {
			return false, err
		}
		message := sandbox.Condition(cv, "Failing").Message
		return strings.Contains(message, f.job.Name) && strings.Contains(message, "delete it to run it again"), nil
	}); err != nil {
		return err
	}
	if f.restart {
		if err := r.restart(ctx); err != nil {
			return err
		}
	}
	leaveUnattended(ctx)
	if err := r.behave(ctx, f.job, standin.Healthy); err != nil {
		return err
	}
	return r.remove(ctx, f.job)
}

// failingPods has a workload's new pods crash or never turn ready, until the administrator mends the cause.
type failingPods struct {
	workload release.ID
	behavior standin.Behavior
}

func (f failingPods) String() string { return string(f.behavior) + "-" + f.workload.Name }

func (f failingPods) arrange(ctx context.Context, r *run) error {
	return r.behave(ctx, f.workload, f.behavior)
}

func (f failingPods) play(ctx context.Context, r *run) error {
	unready := func(c corev1.ContainerStatus) bool { return !c.Ready }
	if err := until(ctx, "an unready pod of "+f.workload.Name, func(ctx context.Context) (bool, error) {
		pods, err := r.Kube.CoreV1().Pods(f.workload.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + f.workload.Name})
		return err == nil && slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return slices.ContainsFunc(pod.Status.ContainerStatuses, unready) }), err
	}); err != nil {
		return err
	}
	leaveUnattended(ctx)
	return r.behave(ctx, f.workload, standin.Healthy)
}

// rival deletes an object once the update is under way, and again each time that it comes back.
type rival struct {
	victim    release.ID
	deletions int
	// outwaited leaves the operator to find that the rival has stopped, which takes up to a minute.
	// Otherwise it is restarted, and so forgets the rival.
	outwaited bool
}

func (v rival) String() string {
	name := fmt.Sprintf("rival-%s-%s-%d", strings.ToLower(v.victim.Kind), v.victim.Name, v.deletions)
	if v.outwaited {
		return name + "-outwaited"
	}
	return name
}

func (rival) arrange(context.Context, *run) error { return nil }

func (v rival) play(ctx context.Context, r *run) error {
	err := until(ctx, "the update's first run level", func(ctx context.Context) (bool, error) {
		note, err := r.client(releaseNote).Get(ctx, releaseNote.Name, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		version, _, err := unstructured.NestedString(note.Object, "data", "version")
		return version == r.to.Version, err
	})
	for i := 0; i < v.deletions && err == nil; i++ {
		err = errors.Join(r.remove(ctx, v.victim), until(ctx, fmt.Sprint(v.victim, " to come back"), func(ctx context.Context) (bool, error) { return r.exists(ctx, v.victim) }))
	}
	if err != nil || v.outwaited {
		return err
	}
	return r.restart(ctx)
}

// reselection marks an object as unmanaged once the update has passed it, and then as managed again.
// Each change starts another rollout, and for a Job it moves every later stage.
type reselection struct {
	object release.ID
	// restart has the operator killed between the two.
	restart bool
}

func (s reselection) String() string {
	if s.restart {
		return "override-" + s.object.Name + "-and-restart"
	}
	return "override-" + s.object.Name
}

// arrange keeps the update from ending before the changes.
func (reselection) arrange(ctx context.Context, r *run) error {
	return r.SetBehavior(ctx, "logging", standin.Stall)
}

func (s reselection) play(ctx context.Context, r *run) error {
	override := func(overrides string, shown bool) error {
		patch := []byte(`{"spec":{"overrides":` + overrides + `}}`)
		if _, err := r.Config.ConfigV1().ClusterVersions().Patch(ctx, sandbox.Name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
			return err
		}
		return r.statusShows(ctx, "status to follow the overrides", func(cv *configv1.ClusterVersion) bool {
			return strings.Contains(sandbox.Condition(cv, configv1.OperatorUpgradeable).Message, "spec.overrides") == shown
		})
	}
	err := r.waitsOnLogging(ctx)
	if id := s.object; err == nil {
		err = override(fmt.Sprintf(`[{"group":%q,"kind":%q,"namespace":%q,"name":%q,"unmanaged":true}]`, id.Group, id.Kind, id.Namespace, id.Name), true)
	}
	if err == nil && s.restart {
		err = r.restart(ctx)
	}
	if err == nil {
		err = override("null", false)
	}
	return errors.Join(err, r.SetBehavior(ctx, "logging", standin.Healthy))
}

func (r *run) waitsOnLogging(ctx context.Context) error {
	return r.statusShows(ctx, "the update to wait on logging", func(cv *configv1.ClusterVersion) bool {
		return strings.Contains(sandbox.Condition(cv, configv1.OperatorProgressing).Message, "waiting on logging")
	})
}
