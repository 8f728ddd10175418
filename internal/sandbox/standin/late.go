package standin

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

// unserved reports whether a kind's CRD is still to come, as in a cluster that starts bare.
func (s *StandIns) unserved(ctx context.Context, kind string) bool {
	var err error
	switch kind {
	case kindClusterOperator:
		_, err = s.config.ConfigV1().ClusterOperators().List(ctx, metav1.ListOptions{Limit: 1})
	case kindClusterVersion:
		_, err = s.config.ConfigV1().ClusterVersions().List(ctx, metav1.ListOptions{Limit: 1})
	}
	return apierrors.IsNotFound(err)
}

// watchOnceServed spares an informer its own back-off, which grows to half a minute.
func (s *StandIns) watchOnceServed(ctx context.Context, kind string) {
	served := func(ctx context.Context) (bool, error) { return !s.unserved(ctx, kind), nil }
	if wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, served) == nil {
		s.informers[kind].RunWithContext(ctx)
	}
}
