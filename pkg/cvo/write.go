package cvo

import (
	"context"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/status"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

const (
	// progressSpacing is the least time between two writes that only show more progress.
	progressSpacing = time.Second
	// writeTimeout bounds a write that the loop waits for.
	writeTimeout = 15 * time.Second
)

// lastWrite is the latest status write.
type lastWrite struct {
	at time.Time
	// sent is what the server made resourceVersion of. It may have dropped fields that its schema
	// lacks, and sending them again would change nothing.
	sent            configv1.ClusterVersionStatus
	resourceVersion string
	// failures counts the writes that the server has refused, and refusal is its last reason.
	failures int
	refusal  string
}

// writeStatus is the one place that writes status. It leaves the stored ClusterVersion in p, or
// returns when to try a write that can wait.
func (l *loop) writeStatus(ctx context.Context, p *pass, next configv1.ClusterVersionStatus) (time.Time, error) {
	old := p.Version
	if equality.Semantic.DeepEqual(old.Status, next) || old.ResourceVersion == l.written.resourceVersion && equality.Semantic.DeepEqual(l.written.sent, next) {
		return time.Time{}, nil
	}
	if due := l.written.at.Add(progressSpacing); due.After(p.now) && status.OnlyProgress(old.Status, next) {
		return due, nil
	}
	cv := *old
	cv.Status = next
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&cv)
	if err != nil {
		return time.Time{}, err
	}
	delete(content, "spec") // The server ignores it, but would warn of fields that its schema lacks.
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	stored, err := l.client.Dynamic.Resource(clusterconfig.Resource("clusterversions")).
		UpdateStatus(ctx, &unstructured.Unstructured{Object: content}, metav1.UpdateOptions{FieldManager: names.FieldManager})
	if err != nil {
		if !apierrors.IsConflict(err) {
			l.written.failures++
		}
		if message := apply.Classify(err, nil).Message; (apierrors.IsInvalid(err) || apierrors.IsForbidden(err)) && message != l.written.refusal {
			l.written.refusal = message
			l.events.warning("StatusWriteFailed", "Cannot write the ClusterVersion's status: "+message)
		}
		return time.Time{}, fmt.Errorf("writing status: %w", err)
	}
	l.written = lastWrite{at: p.now, sent: next, resourceVersion: stored.GetResourceVersion(), failures: l.written.failures}
	p.Version = l.cluster.Version.Observe(stored)
	l.announce(ctx, old.Status, next)
	l.enqueue() // A request may resolve against the new lists of updates.
	return time.Time{}, nil
}

// announce logs the conditions that have changed.
func (l *loop) announce(ctx context.Context, old, next configv1.ClusterVersionStatus) {
	for _, c := range next.Conditions {
		before := cvstatus.Find(old, c.Type)
		if before.Status == c.Status && before.Reason == c.Reason && before.Message == c.Message {
			continue
		}
		klog.FromContext(ctx).V(2).Info("Status", "condition", c.Type, "status", c.Status, "reason", c.Reason, "message", c.Message)
		if c.Type == cvstatus.ReleaseAccepted {
			l.events.acceptance(c)
		}
	}
}
