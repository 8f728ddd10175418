// Package request reads what a ClusterVersion's spec asks for.
package request

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
)

var uuidV4 = regexp.MustCompile(`(?i)^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)

// ValidClusterID reports whether id is a random (version 4) UUID.
func ValidClusterID(id configv1.ClusterID) bool { return uuidV4.MatchString(string(id)) }

// Target is a release that the spec asks for.
type Target struct {
	// Version may be empty. If not, the release must have it.
	Version string
	Image   string
	Force   bool
}

// Request is a spec as the operator acts on it: invalid fields are ignored.
type Request struct {
	// Target has no image if the spec asks for no release, or for one that cannot be resolved.
	Target Target
	// Problems name the invalid fields.
	Problems []string
}

// Read validates cv's spec, and resolves desiredUpdate against the update
// lists in its status. acceptRisks says whether that feature's gate is on.
func Read(cv *configv1.ClusterVersion, acceptRisks bool) Request {
	var r Request
	if _, err := url.Parse(string(cv.Spec.Upstream)); err != nil {
		r.Problems = append(r.Problems, "spec.upstream is not a URL")
	}
	if id := cv.Spec.ClusterID; id != "" && !ValidClusterID(id) {
		r.Problems = append(r.Problems, fmt.Sprintf("spec.clusterID %.80q is not a version 4 UUID", id))
	}
	if update := cv.Spec.DesiredUpdate; update != nil {
		target, problem := resolve(*update, cv.Status, acceptRisks)
		if problem != "" {
			r.Problems = append(r.Problems, problem)
		} else if update.Mode == "" {
			r.Target = target
		}
	}
	return r
}

func resolve(update configv1.Update, status configv1.ClusterVersionStatus, acceptRisks bool) (Target, string) {
	if len(update.AcceptRisks) > 0 && !acceptRisks {
		return Target{}, "spec.desiredUpdate.acceptRisks needs the feature gate ClusterUpdateAcceptRisks"
	}
	if update.Version == "" && update.Image == "" {
		if update.Architecture == "" && len(update.AcceptRisks) == 0 {
			return Target{}, "spec.desiredUpdate needs a version, an image or an architecture"
		}
		return Target{}, ""
	}
	if _, err := semver.Parse(update.Version); err != nil && update.Version != "" {
		return Target{}, fmt.Sprintf("spec.desiredUpdate.version %.80q is not a semantic version such as 1.2.3", update.Version)
	}
	target := Target{Version: update.Version, Image: update.Image, Force: update.Force}
	if update.Image != "" {
		return target, ""
	}

	matches := slices.DeleteFunc(slices.Clone(status.AvailableUpdates), func(r configv1.Release) bool { return r.Version != update.Version })
	switch {
	case len(matches) > 1:
		return Target{}, fmt.Sprintf("spec.desiredUpdate.version %s matches several available updates, so an image is needed too", update.Version)
	case len(matches) == 1 && (update.Architecture == "" || matches[0].Architecture == update.Architecture):
		target.Image = matches[0].Image
		return target, ""
	case len(matches) == 1, update.Version == status.Desired.Version,
		slices.ContainsFunc(status.History, func(h configv1.UpdateHistory) bool { return h.Version == update.Version }):
		return Target{}, ""
	case slices.ContainsFunc(status.ConditionalUpdates, func(u configv1.ConditionalUpdate) bool { return u.Release.Version == update.Version }):
		return Target{}, fmt.Sprintf("spec.desiredUpdate.version %s is not recommended for this cluster, so an image is needed too", update.Version)
	}
	return Target{}, fmt.Sprintf("spec.desiredUpdate.version %s is not an available update, so an image is needed too", update.Version)
}

// Condition returns Invalid=True without a transition time, or nil if the spec is valid.
func (r Request) Condition() *configv1.ClusterOperatorStatusCondition {
	if len(r.Problems) == 0 {
		return nil
	}
	return &configv1.ClusterOperatorStatusCondition{
		Type: cvstatus.Invalid, Status: configv1.ConditionTrue, Reason: "InvalidClusterVersion",
		Message: "The cluster version is invalid: " + strings.Join(r.Problems, "; "),
	}
}
