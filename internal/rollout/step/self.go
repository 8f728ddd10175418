package step

import (
	"cmp"
	"sync"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
)

// handoverTime is how long a pod that has been replaced may take to be told to stop.
const handoverTime = 30 * time.Second

// Self is the operator's relation to its own Deployment, which it writes once for each content and
// never repairs: an administrator's change there is how the operator is stopped or mended.
type Self struct {
	// InCluster is set if the process runs as that Deployment, and Image is its --release-image.
	InCluster bool
	Image     string

	mu     sync.Mutex
	digest string
	// replaced is set if our write started a rollout, and rolledOut is when that ended.
	replaced  bool
	rolledOut time.Time
}

func (s *Self) hasWritten(digest string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.digest == digest
}

func (s *Self) setWritten(digest string, replaced bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.digest, s.replaced, s.rolledOut = digest, replaced, time.Time{}
}

// untilStopped returns how much longer this process should wait to be stopped, now that its
// Deployment has rolled out.
func (s *Self) untilStopped() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.replaced {
		return 0
	}
	if s.rolledOut.IsZero() {
		s.rolledOut = time.Now()
	}
	return handoverTime - time.Since(s.rolledOut)
}

// awaitSuccessor leaves the rest of an update to the operator that the target release brings.
func (s *Self) awaitSuccessor(t *turn, image string, live *livestate.Summary) rollout.Result {
	if !s.InCluster || s.Image == image {
		return done
	}
	problem := rollout.Problem{Message: "the new release's operator has not taken over", Cause: live.Health.Behind}
	if live.Health.Behind == "" {
		left := s.untilStopped()
		if left <= 0 {
			return done
		}
		t.recheckIn(left)
		return waiting(&problem)
	}
	survey, _ := t.view.Survey(t.object.ID, live, t.stalled())
	t.recheckIn(survey.After)
	if problem.Cause = cmp.Or(survey.Cause(), problem.Cause); survey.Trouble != "" {
		problem.Effect, problem.Reason, problem.Grace = rollout.Fails, workload.NotProgressing, stallTime
	}
	return waiting(&problem)
}
