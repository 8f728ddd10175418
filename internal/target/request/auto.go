package request

import (
	"slices"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
)

// Automatic returns the release that auto-update should now write to
// spec.desiredUpdate: the newest recommended one that no precondition refuses.
// It returns none while the cluster is installing, updating or failing, while
// its update lists are stale, or while the spec holds a request that has not
// been answered or that is only a rehearsal. It never undoes a rollback, and
// replaces a refused request only with that version or a later one.
func Automatic(cv *configv1.ClusterVersion) (configv1.Release, bool) {
	is := func(conditionType configv1.ClusterStatusConditionType, status configv1.ConditionStatus) bool {
		return cvstatus.Find(cv.Status, conditionType).Status == status
	}
	if !is(configv1.OperatorAvailable, configv1.ConditionTrue) || !is(configv1.OperatorProgressing, configv1.ConditionFalse) ||
		!is(cvstatus.Failing, configv1.ConditionFalse) || !is(configv1.RetrievedUpdates, configv1.ConditionTrue) || is(cvstatus.Invalid, configv1.ConditionTrue) {
		return configv1.Release{}, false
	}
	var asked configv1.Update
	if cv.Spec.DesiredUpdate != nil {
		asked = *cv.Spec.DesiredUpdate
	}
	target := Read(cv, true).Target
	pending := target.Image != "" && target.Image != cv.Status.Desired.Image
	least, err := semver.Parse(target.Version)
	if asked.Mode != "" || pending && (err != nil || !is(cvstatus.ReleaseAccepted, configv1.ConditionFalse)) {
		return configv1.Release{}, false
	}
	for _, release := range slices.SortedFunc(slices.Values(cv.Status.AvailableUpdates), graph.CompareNewestFirst) {
		if version, err := semver.Parse(release.Version); err == nil && isNew(cv.Status, version) && graph.CompareVersions(version, least) >= 0 && len(precondition.Check(cv, release.Version).Blocking()) == 0 {
			return release, release.Image != target.Image
		}
	}
	return configv1.Release{}, false
}

// isNew reports whether an offered version leads on from the current one, and is later than every other in the history.
func isNew(status configv1.ClusterVersionStatus, offered semver.Version) bool {
	current := status.Desired.Version
	return graph.LeadsForward(current, offered.String()) && !slices.ContainsFunc(status.History, func(entry configv1.UpdateHistory) bool {
		had, err := semver.Parse(entry.Version)
		return err == nil && entry.Version != current && graph.CompareVersions(had, offered) >= 0
	})
}
