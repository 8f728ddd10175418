package ask

import (
	"errors"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

// Rollback finds the release to go back to, or says why there is none.
func Rollback(cv *configv1.ClusterVersion) (Answer, error) {
	history := cv.Status.History
	back, _, ok := cvstatus.WayBack(history)
	asked := request.Read(cv, true).Target
	switch {
	case cvstatus.IsRollback(history) && !cvstatus.Completed(history[0]):
		return Answer{Target: request.Target{Version: history[0].Version, Image: history[0].Image}, Current: true}, nil
	case cvstatus.IsRollback(history):
		return Answer{}, fmt.Errorf("the cluster has gone back from %s to %s already, and a rollback goes no further; `kubectl cvo update` leads on", history[1].Version, history[0].Version)
	case len(history) > 0 && asked.Image != "" && asked.Image != history[0].Image && asked.Image != back.Image && cvstatus.Completed(history[0]):
		return Answer{}, fmt.Errorf("the requested update has not started, so the cluster is still at %s. To withdraw it: kubectl cvo update --clear", history[0].Version)
	case !ok:
		return Answer{}, errors.New("the cluster has completed no earlier release to go back to; `kubectl cvo history` lists what it has had")
	case back.Image == "":
		return Answer{}, fmt.Errorf("the history has no image for %s; give it with `kubectl cvo update --to-image`", back.Version)
	}
	answer := Answer{Target: request.Target{Version: back.Version, Image: back.Image}, AlreadyRequested: asked.Image == back.Image}
	if pull.Digest(back.Image) == "" {
		answer.Warnings = []string{"The cluster took " + back.Version + " by a tag, which may have moved, and which the operator cannot verify."}
	}
	return answer, nil
}
