// Package report decides the status of a reported ClusterOperator from its workloads. It is pure.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// PodGrace is how long a workload may be behind before a pod's trouble counts as Degraded, so
// that a node drain or one crash at start does not.
const PodGrace = 30 * time.Second

// Workload is one of a ClusterOperator's related workloads.
type Workload struct {
	ID payload.ID
	// Health is nil if the workload does not exist.
	Health *workload.Health
	// PodTrouble says what is wrong with one of its pods, if anything.
	PodTrouble string
	// Planned maps each container of the workload's manifest to its image, if the release has one.
	Planned map[string]string
	// Stopped is set if that manifest asks for no pods.
	Stopped bool
}

func (w Workload) available() bool { return w.Health != nil && (w.Health.Available || w.Stopped) }

// settled reports whether the workload's pods all run its template.
func (w Workload) settled() bool {
	return w.available() && w.Health.Behind == "" && w.Health.Failure == ""
}

// Input is what a status depends on.
type Input struct {
	// Manifest is the status that the release gives, and Live the one in the cluster.
	Manifest, Live configv1.ClusterOperatorStatus
	// Reached says that the release has been written up to the ClusterOperator. Until then the
	// workloads may be the previous release's, so only conditions change.
	Reached   bool
	Workloads []Workload
	// Images is the release's list, and Earlier that of the release before.
	Images, Earlier payload.Images
	Now             time.Time
}

// Outcome is the status to report.
type Outcome struct {
	// Status has only the conditions that are reported.
	Status configv1.ClusterOperatorStatus
	// Changed is set if Status differs from the live one.
	Changed bool
	// Pending says what is still rolling out, if anything.
	Pending string
	// Degraded repeats that condition.
	Degraded bool
	// After, if set, is when time alone will change the status.
	After time.Duration
}

// Decide returns the status of a reported ClusterOperator.
func Decide(in Input) Outcome {
	status := configv1.ClusterOperatorStatus{Versions: in.Live.Versions, RelatedObjects: in.Live.RelatedObjects}
	images := operand.Images(in.Live)
	if in.Reached {
		status.RelatedObjects = in.Manifest.RelatedObjects
		status.Versions, images = in.versions()
	}
	operand.SetImages(&status, images)
	out := in.conditions(status)
	out.Changed = !slices.Equal(out.Status.Versions, in.Live.Versions) || !slices.Equal(out.Status.RelatedObjects, in.Live.RelatedObjects) ||
		!maps.Equal(images, operand.Images(in.Live)) || slices.ContainsFunc(out.Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool {
		old := find(in.Live, c.Type)
		return old.Status != c.Status || old.Reason != c.Reason || old.Message != c.Message
	})
	return out
}

func versionOf(versions []configv1.OperandVersion, name string) string {
	for _, v := range versions {
		if v.Name == name {
			return v.Version
		}
	}
	return ""
}

// versions returns what to report for each operand, and the image behind each.
func (in Input) versions() ([]configv1.OperandVersion, map[string]string) {
	known := operand.Images(in.Live)
	next, images := map[string]string{}, map[string]string{}
	complete := len(in.Workloads) > 0 && !slices.ContainsFunc(in.Workloads, func(w Workload) bool { return !w.settled() })
	for _, want := range in.Manifest.Versions {
		if want.Name == operand.Operator {
			continue
		}
		image := in.running(want, known[want.Name])
		if image != "" {
			next[want.Name], images[want.Name] = in.version(want, image, known[want.Name]), image
		}
		complete = complete && image != "" && next[want.Name] == want.Version
	}
	if complete {
		next[operand.Operator] = versionOf(in.Manifest.Versions, operand.Operator)
	}

	// An operand that the release drops is listed until the whole component has moved.
	listed := in.Manifest.Versions
	if !complete {
		listed = slices.Concat(listed, in.Live.Versions)
	}
	var versions []configv1.OperandVersion
	for _, v := range listed {
		version := cmp.Or(next[v.Name], versionOf(in.Live.Versions, v.Name))
		if version == "" || versionOf(versions, v.Name) != "" {
			continue
		}
		versions = append(versions, configv1.OperandVersion{Name: v.Name, Version: version})
		if image := cmp.Or(images[v.Name], known[v.Name]); image != "" {
			images[v.Name] = image
		}
	}
	return versions, images
}

// running returns the one image that all of an operand's pods run. It is empty during a rollout.
func (in Input) running(want configv1.OperandVersion, known string) string {
	planned := func(w Workload, container string) bool {
		return w.Planned[container] != "" && operand.Matches(want, w.Planned[container], in.Images)
	}
	// The containers of a workload that something else creates are known by their image or name.
	recognised := func(w Workload, container string) bool {
		if w.Planned != nil || w.Health == nil {
			return false
		}
		image := w.Health.Images[container]
		return container == want.Name || operand.Matches(want, image, in.Images) || operand.SameImage(image, known)
	}
	found := ""
	for _, w := range in.Workloads {
		containers := w.Planned
		if containers == nil && w.Health != nil {
			containers = w.Health.Images
		}
		for _, container := range slices.Sorted(maps.Keys(containers)) {
			if !planned(w, container) && !recognised(w, container) {
				continue
			}
			if !w.settled() || w.Health.Images[container] == "" || found != "" && !operand.SameImage(found, w.Health.Images[container]) {
				return ""
			}
			found = cmp.Or(found, w.Health.Images[container])
		}
	}
	return found
}

// version names an image in the form that the manifest uses for the operand.
func (in Input) version(want configv1.OperandVersion, image, known string) string {
	switch {
	case operand.Matches(want, image, in.Images):
		return want.Version
	case operand.IsPullSpec(want.Version):
		return image
	}
	reported := ""
	if operand.SameImage(image, known) {
		reported = versionOf(in.Live.Versions, want.Name)
	}
	version := cmp.Or(operand.Version(want.Name, image, in.Images), reported, operand.Version(want.Name, image, in.Earlier), image)
	if version == want.Version {
		return image // An earlier build of the wanted version must not pass for it.
	}
	return version
}

func find(status configv1.ClusterOperatorStatus, name configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	for _, c := range status.Conditions {
		if c.Type == name {
			return c
		}
	}
	return configv1.ClusterOperatorStatusCondition{}
}

// conditions completes a status that has its versions.
func (in Input) conditions(status configv1.ClusterOperatorStatus) Outcome {
	var out Outcome
	var unavailable, behind, failing []string
	degradedReason := ""
	degrade := func(reason, message string) {
		degradedReason, failing = cmp.Or(degradedReason, reason), append(failing, message)
	}
	// Progressing's transition is the clock, as it outlives a restart.
	waited := time.Duration(0)
	if old := find(in.Live, configv1.OperatorProgressing); old.Status == configv1.ConditionTrue {
		waited = in.Now.Sub(old.LastTransitionTime.Time)
	}
	for _, w := range in.Workloads {
		if w.Health == nil {
			missing := fmt.Sprintf("%s does not exist", w.ID)
			unavailable, behind = append(unavailable, missing), append(behind, missing)
			continue
		}
		if !w.available() {
			unavailable = append(unavailable, fmt.Sprintf("%s has too few available pods", w.ID))
		}
		if w.Health.Behind != "" {
			behind = append(behind, join(": ", w.ID.String(), w.Health.Behind, w.PodTrouble))
		}
		switch {
		case w.Health.Failure != "":
			degrade(w.Health.Reason, join(": ", w.ID.String(), w.Health.Failure, w.PodTrouble))
		case w.PodTrouble == "" || w.Health.Behind == "":
		case waited >= PodGrace:
			degrade("PodFailing", join(": ", w.ID.String(), w.PodTrouble))
		default:
			out.After = PodGrace - max(waited, 0)
		}
	}
	if len(in.Workloads) == 0 {
		degrade("NoWorkloads", "status.relatedObjects in the release's manifest names no Deployment, DaemonSet or StatefulSet")
		unavailable = failing
	}
	progressingReason := "RollingOut"
	if in.Reached && len(behind) == 0 {
		progressingReason = "OtherVersionRunning"
		for _, want := range in.Manifest.Versions {
			if have := versionOf(status.Versions, want.Name); have != want.Version && want.Name != operand.Operator {
				behind = append(behind, fmt.Sprintf("%s is at %s, wants %s", want.Name, cmp.Or(have, "no known version"), want.Version))
			}
		}
	}
	out.Pending, out.Degraded = summary(behind), len(failing) > 0
	status.Conditions = []configv1.ClusterOperatorStatusCondition{
		in.condition(configv1.OperatorAvailable, len(unavailable) == 0, workload.NotAvailable, unavailable),
		in.condition(configv1.OperatorProgressing, len(behind) > 0, progressingReason, behind),
		in.condition(configv1.OperatorDegraded, len(failing) > 0, degradedReason, failing),
	}
	out.Status = status
	return out
}

func (in Input) condition(name configv1.ClusterStatusConditionType, holds bool, reason string, causes []string) configv1.ClusterOperatorStatusCondition {
	c := configv1.ClusterOperatorStatusCondition{Type: name, Status: configv1.ConditionFalse, Reason: "AsExpected", LastTransitionTime: metav1.NewTime(in.Now)}
	if holds {
		c.Status = configv1.ConditionTrue
	}
	if len(causes) > 0 {
		c.Reason, c.Message = reason, summary(causes)
	}
	if old := find(in.Live, name); old.Status == c.Status && !old.LastTransitionTime.IsZero() {
		c.LastTransitionTime = old.LastTransitionTime
	}
	return c
}

func summary(causes []string) string { return text.Line(strings.Join(causes, "; "), 1500) }

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
