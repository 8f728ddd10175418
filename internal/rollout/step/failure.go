package step

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// objectError is the error of a request about an object that has been built. The object lets the
// message be cleared of a Secret's values.
type objectError struct {
	error
	desired *unstructured.Unstructured
}

// failure turns a step's error into its result, and has the step run again when what it lacks appears.
func (e *Executor) failure(ctx context.Context, t *turn, err error) rollout.Result {
	problem, refusal := describeFailure(t.Manifest, t.Mode, err)
	switch {
	case refusal.LacksNamespace:
		namespace := payload.ID{Kind: kinds.Namespace.Kind, Name: t.object.ID.Namespace}
		if resource := (kube.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("namespaces")}); e.applied[namespace] != nil {
			t.view.Kind(resource, namespace)
		} else {
			t.view.Named(resource, namespace)
		}
	case refusal.Reason == apply.ReasonTypeMissing:
		e.Client.Forget(t.Manifest.GVK())
		fallthrough
	case refusal.Reason == apply.ReasonClusterDown:
		t.view.Topics = append(t.view.Topics, payload.ID{Group: t.object.ID.Group})
	}
	if ctx.Err() == nil {
		e.Observer.Failed(t.Manifest)
		klog.FromContext(ctx).V(4).Info("A step failed", "object", t.Manifest.String(), "reason", refusal.Message)
	}
	return rollout.Result{State: rollout.Failed, Problem: problem}
}

// describeFailure returns what status says of an error, and how long it may last before status does.
func describeFailure(m *payload.Manifest, mode order.Mode, err error) (*rollout.Problem, apply.Refusal) {
	about := objectError{error: err}
	if !errors.As(err, &about) {
		about.desired = &unstructured.Unstructured{}
		about.desired.SetGroupVersionKind(m.GVK())
	}
	refusal, grace := apply.Classify(about.error, about.desired), health.RetryGrace
	switch {
	case errors.As(about.error, &write.ManifestError{}):
		refusal.Reason, grace = apply.ReasonInvalid, 0
	case mode != order.Install:
	// A webhook that cannot be called yet gives an internal error.
	case refusal.LacksNamespace, refusal.Reason == apply.ReasonTypeMissing, refusal.Reason == apply.ReasonClusterError:
		grace = health.InstallGrace
	}
	return &rollout.Problem{Effect: rollout.Fails, Reason: refusal.Reason, Message: refusal.Message, Grace: grace}, refusal
}
