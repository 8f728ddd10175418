// Package clusteroperator judges a ClusterOperator against its manifest, compares the versions of
// its operands, and sums up many verdicts. Text that an operator wrote comes out as one bounded line.
package clusteroperator

import (
	"cmp"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// The reasons for which an operator is not done, in the order in which they are tested.
const (
	NoVersions   = "ClusterOperatorNoVersions"
	NotAvailable = "ClusterOperatorNotAvailable"
	Degraded     = "ClusterOperatorDegraded"
	Updating     = "ClusterOperatorUpdating"
)

// Verdict is how one operator stands.
type Verdict struct {
	Name string
	// Reason is empty if the operator is available, not degraded and at every wanted version.
	Reason string
	// Cause is the operator's own account of being unavailable or degraded.
	Cause string
	// Silent is set if the operator has reported no condition yet.
	Silent bool
	// Behind lists the operands that are not at the wanted version, whatever the reason is.
	Behind []Operand
}

// Operand is one entry of a ClusterOperator's status.versions. A version may be an image pull spec.
type Operand struct {
	Name string
	// Reported is empty if the operator does not list the operand.
	Reported, Wanted string
}

// Judge compares an operator's status with the versions in its manifest.
func Judge(name string, wanted []configv1.OperandVersion, status configv1.ClusterOperatorStatus) Verdict {
	verdict := Verdict{Name: name, Silent: len(status.Conditions) == 0, Behind: behind(wanted, status.Versions)}
	if len(wanted) == 0 {
		verdict.Reason = NoVersions
	} else if cause := unless(status, configv1.OperatorAvailable, configv1.ConditionTrue); cause != "" {
		verdict.Reason, verdict.Cause = NotAvailable, cause
	} else if cause := unless(status, configv1.OperatorDegraded, configv1.ConditionFalse); cause != "" {
		verdict.Reason, verdict.Cause = Degraded, cause
	} else if len(verdict.Behind) > 0 {
		verdict.Reason = Updating
	}
	return verdict
}

// unless describes a condition unless it has the healthy status. Of repeats, the worst counts.
func unless(status configv1.ClusterOperatorStatus, name configv1.ClusterStatusConditionType, healthy configv1.ConditionStatus) string {
	cause := fmt.Sprintf("it has not reported %s", name)
	for _, c := range status.Conditions {
		if c.Type != name {
			continue
		}
		if c.Status != healthy {
			return text.Line(strings.TrimRight(fmt.Sprintf("%s=%s %s: %s", name, c.Status, c.Reason, c.Message), ": "), 400)
		}
		cause = ""
	}
	return cause
}

func behind(wanted, reported []configv1.OperandVersion) []Operand {
	var operands []Operand
	for _, want := range wanted {
		operand, listed := Operand{Name: want.Name, Wanted: want.Version}, false
		for _, have := range reported {
			if have.Name == want.Name && (!listed || have.Version != want.Version) {
				operand.Reported, listed = have.Version, true
			}
		}
		if !listed || operand.Reported != operand.Wanted {
			operands = append(operands, operand)
		}
	}
	return operands
}

// Describe reads as: postgres is at 15.4, wants 16.1. A pull spec is preceded by the version that
// the first of the image lists to know it gives it.
func (o Operand) Describe(images ...payload.Images) string {
	name, wanted := text.Line(o.Name, 100), o.show(o.Wanted, images)
	if o.Reported == "" {
		return fmt.Sprintf("%s is not reported, wants %s", name, wanted)
	}
	return fmt.Sprintf("%s is at %s, wants %s", name, o.show(o.Reported, images), wanted)
}

func (o Operand) show(version string, lists []payload.Images) string {
	shown := cmp.Or(text.Line(version, 250), `""`)
	for _, images := range lists {
		if image, ok := images.Find(version); ok && image.Version(o.Name) != "" {
			return fmt.Sprintf("%s (%s)", text.Line(image.Version(o.Name), 100), shown)
		}
	}
	return shown
}
