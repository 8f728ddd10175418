package request

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
)

// Ask is an administrator's wish for an update, with the guards of `oc adm upgrade` that it waives.
type Ask struct {
	// One of these says where to.
	Version, Image string
	Latest         bool

	Force, AllowExplicit, AllowNotRecommended, AllowWarnings bool
}

// Answer is what an Ask comes to.
type Answer struct {
	Target
	// Current is set if the cluster is at the target or on its way there, so that nothing is to be sent.
	Current bool
	// Standing is set if the spec asks for just this already, so that nothing is to be sent either.
	Standing bool
	// Warnings are what the waived guards would have said.
	Warnings []string
}

// Resolve finds the release that is meant, or says which guard refuses it.
func (a Ask) Resolve(cv *configv1.ClusterVersion) (Answer, error) {
	desired := cv.Status.Desired
	current := Answer{Target: Target{Version: desired.Version, Image: desired.Image}, Current: true}
	if a.Version != "" && a.Version == desired.Version || a.Image != "" && a.Image == desired.Image {
		return current, nil
	}
	if a.Image != "" {
		if _, err := name.ParseReference(a.Image); err != nil {
			return Answer{}, fmt.Errorf("--to-image: %q is not a pull spec", a.Image)
		}
		if pull.Digest(a.Image) == "" && !a.Force {
			return Answer{}, errors.New("--to-image: a tag cannot be verified; give the image by digest, or use --force")
		}
	}
	answer := Answer{Target: Target{Force: a.Force}}
	release, risk, listed := a.find(cv.Status)
	switch old := cv.Spec.DesiredUpdate; {
	case a.repeats(old, release):
		return Answer{Target: Target{Version: old.Version, Image: old.Image, Force: old.Force}, Standing: true}, nil
	case listed && risk != "" && !a.AllowNotRecommended:
		return Answer{}, fmt.Errorf("%s is not recommended for this cluster; --allow-not-recommended takes it anyway.\n%s", release.Version, risk)
	case listed:
		if answer.Version, answer.Image = release.Version, cmp.Or(a.Image, release.Image); risk != "" {
			answer.Warnings = append(answer.Warnings, release.Version+" is not recommended. "+risk)
		}
	case a.Latest && retrievalProblem(cv.Status) == "":
		return current, nil
	case a.Latest:
		return Answer{}, errors.New("the latest version is not known: " + retrievalProblem(cv.Status))
	case a.Image != "" && a.AllowExplicit:
		answer.Image = a.Image
		answer.Warnings = append(answer.Warnings, "The image is not among this cluster's updates, so nobody vouches for this step.")
	case a.Image != "":
		return Answer{}, fmt.Errorf("the image is not among this cluster's updates; --allow-explicit-upgrade takes it anyway.\n%s", offers(cv.Status))
	default:
		return Answer{}, fmt.Errorf("%s is not among this cluster's updates.\n%s", a.Version, offers(cv.Status))
	}
	var troubles []string
	for _, c := range cv.Status.Conditions {
		if c.Status == configv1.ConditionTrue && (c.Type == Invalid || c.Type == "Failing" || c.Type == configv1.OperatorProgressing) {
			troubles = append(troubles, fmt.Sprintf("%s=True: %s", c.Type, c.Message))
		}
	}
	if len(troubles) > 0 && !a.AllowWarnings {
		return Answer{}, fmt.Errorf("the cluster is not ready for an update; --allow-upgrade-with-warnings asks anyway.\n%s", strings.Join(troubles, "\n"))
	}
	if answer.Warnings = append(answer.Warnings, troubles...); a.Force {
		answer.Warnings = append(answer.Warnings, "--force skips the signature check and every precondition.")
	}
	return answer, nil
}

// repeats reports whether a spec's request is this one. The listed release that is meant may be zero.
func (a Ask) repeats(old *configv1.Update, listed configv1.Release) bool {
	if old == nil || old.Image == "" || old.Force != a.Force || old.Mode != "" || old.Architecture != "" {
		return false
	}
	if image := cmp.Or(a.Image, listed.Image); image != "" {
		return image == old.Image && (old.Version == "" || listed.Version == "" || old.Version == listed.Version)
	}
	return a.Version != "" && a.Version == old.Version
}

// find returns the listed release that is meant, and why it is not recommended if it is not.
func (a Ask) find(status configv1.ClusterVersionStatus) (release configv1.Release, risk string, listed bool) {
	releases, risks := slices.Clone(status.AvailableUpdates), map[string]string{}
	for _, update := range status.ConditionalUpdates {
		if c := meta.FindStatusCondition(update.Conditions, "Recommended"); c != nil && c.Status != metav1.ConditionTrue && (!a.Latest || a.AllowNotRecommended) {
			releases, risks[update.Release.Image] = append(releases, update.Release), c.Reason+": "+c.Message
		}
	}
	slices.SortStableFunc(releases, graph.CompareNewestFirst)
	for _, r := range releases {
		sameImage := a.Image != "" && (r.Image == a.Image || pull.Digest(a.Image) != "" && pull.Digest(r.Image) == pull.Digest(a.Image))
		if sameImage || a.Version != "" && r.Version == a.Version || a.Latest && graph.CompareNewestFirst(r, status.Desired) < 0 {
			return r, risks[r.Image], true
		}
	}
	return configv1.Release{}, "", false
}

func retrievalProblem(status configv1.ClusterVersionStatus) string {
	for _, c := range status.Conditions {
		if c.Type == configv1.RetrievedUpdates && c.Status == configv1.ConditionTrue {
			return ""
		} else if c.Type == configv1.RetrievedUpdates && c.Message != "" {
			return c.Message
		}
	}
	return "The operator has not looked yet."
}

func offers(status configv1.ClusterVersionStatus) string {
	var versions []string
	for _, release := range status.AvailableUpdates {
		versions = append(versions, release.Version)
	}
	if problem := retrievalProblem(status); len(versions) == 0 && problem != "" {
		return "No updates are known: " + problem
	}
	return "Recommended: " + cmp.Or(strings.Join(versions, ", "), "none")
}

// Patch returns the merge patch that makes a spec ask for a target, or with no image for nothing.
// Accepted risks stay. A mode would make the request a rehearsal, so one that is there is removed.
func Patch(cv *configv1.ClusterVersion, target Target) ([]byte, error) {
	var old configv1.Update
	if cv.Spec.DesiredUpdate != nil {
		old = *cv.Spec.DesiredUpdate
	}
	update := map[string]any{"architecture": "", "version": target.Version, "image": target.Image, "force": target.Force}
	if old.Mode != "" {
		update["mode"] = nil
	}
	if target.Image == "" && len(old.AcceptRisks) == 0 {
		update = nil
	}
	return json.Marshal(map[string]map[string]map[string]any{"spec": {"desiredUpdate": update}})
}
