// Package upgradeable finds what stands in the way of an update to a later minor or major version.
package upgradeable

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

// Where admin gates and their acknowledgements are kept.
const (
	GatesNamespace = "openshift-config-managed"
	GatesName      = "admin-gates"
	AcksNamespace  = names.ConfigNamespace
	AcksName       = "admin-acks"
)

// OverridesSet is the reason given for unmanaged objects.
const OverridesSet = "ClusterVersionOverridesSet"

const (
	operatorPrefix = "ClusterOperatorUpgradeable-"
	maxListed      = 10
	// maxBlockers is how many are given with their messages.
	maxBlockers = 10
)

var gateName = regexp.MustCompile(`^ack-(\d+\.\d+)-[^-]`)

// ConfigMap is what is known of one of the two gate ConfigMaps.
type ConfigMap struct {
	Data map[string]string
	// Missing says that the release ships the ConfigMap, and that it is not there.
	// Where the release does not ship it, an absent one counts as empty.
	Missing bool
}

// Input is the state of the cluster.
type Input struct {
	// Version is that of the current release.
	Version string
	// Updating says that the release is still being rolled out.
	Updating  bool
	Overrides []configv1.ComponentOverride
	// Unmatched are those of them that name no manifest.
	Unmatched []configv1.ComponentOverride
	// Customized has, on OpenShift, the settings that are in force and those that are asked for.
	Customized []settings.Customization
	// Deleting names the objects that the release deletes and that still exist.
	Deleting    []string
	Operators   []*configv1.ClusterOperator
	Gates, Acks ConfigMap
}

// Blocker is one thing in the way.
type Blocker struct {
	// Name identifies it as a risk.
	Name            string
	Reason, Message string
}

// Blockers returns everything in the way, in a stable order.
func Blockers(in Input) []Blocker {
	var blockers []Blocker
	if in.Updating {
		blockers = append(blockers, Blocker{"ClusterVersionUpdating", "UpdateInProgress",
			fmt.Sprintf("The cluster must finish moving to %s, or to a patch release that corrects it, before it starts on a later minor version.", in.Version)})
	}
	var unmanaged []string
	for _, override := range in.Overrides {
		if !override.Unmanaged {
			continue
		}
		name := override.Kind + " " + strings.TrimPrefix(override.Namespace+"/"+override.Name, "/")
		if slices.Contains(in.Unmatched, override) {
			name += fmt.Sprintf(" (with no effect: no manifest has this name in the group %q)", override.Group)
		}
		unmanaged = append(unmanaged, name)
	}
	if len(unmanaged) > 0 {
		blockers = append(blockers, Blocker{"ClusterVersionOverrides", OverridesSet,
			fmt.Sprintf("An update would leave out what spec.overrides marks as unmanaged: %s. Remove the overrides first.", list(unmanaged))})
	}
	if len(in.Deleting) > 0 {
		blockers = append(blockers, Blocker{"ResourceDeletionInProgress", "ResourceDeletesInProgress",
			fmt.Sprintf("Objects that the release deletes are not gone yet: %s.", list(in.Deleting))})
	}
	return slices.Concat(blockers, customized(in.Customized), gates(in), operators(in.Operators))
}

// customized treats patches and ignored fields as overrides: OpenShift's releases are not tested with them.
func customized(all []settings.Customization) []Blocker {
	changes := sets.New[string]()
	for _, c := range all {
		for _, patch := range c.Patches {
			changes.Insert(fmt.Sprintf("the patch %q", patch.Name))
		}
		for _, ignored := range c.IgnoredFields {
			changes.Insert(fmt.Sprintf("the ignored fields of (%.300s)", ignored.Target))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return []Blocker{{"UpdateSettingsOverrides", "UpdateSettingsOverridesSet",
		fmt.Sprintf("UpdateSettings changes the release with %s. Remove them first.", list(changes.UnsortedList()))}}
}

func list(items []string) string {
	items = slices.Sorted(slices.Values(items))
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}

func gates(in Input) []Blocker {
	const gatesMap, acksMap = GatesNamespace + "/" + GatesName, AcksNamespace + "/" + AcksName
	switch {
	case in.Gates.Missing:
		return []Blocker{{"AdminAckUnknown", "UnableToAccessAdminGatesConfigMap", "The ConfigMap " + gatesMap + " is missing, so it is not known what must be acknowledged."}}
	case in.Acks.Missing:
		return []Blocker{{"AdminAckUnknown", "UnableToAccessAdminAcksConfigMap", "The ConfigMap " + acksMap + " is missing, so it is not known what has been acknowledged."}}
	}
	version, _ := semver.Parse(in.Version)
	var blockers []Blocker
	for _, key := range slices.Sorted(maps.Keys(in.Gates.Data)) {
		blocker := Blocker{Name: "AdminAck-" + key}
		switch match, message := gateName.FindStringSubmatch(key), strings.TrimSpace(in.Gates.Data[key]); {
		case match == nil:
			blocker.Reason = "AdminAckConfigMapGateNameError"
			blocker.Message = fmt.Sprintf("The gate %q in the ConfigMap %s is not named ack-MAJOR.MINOR-TEXT.", key, gatesMap)
		case match[1] != fmt.Sprintf("%d.%d", version.Major, version.Minor):
			continue
		case message == "":
			blocker.Reason = "AdminAckConfigMapGateValueError"
			blocker.Message = fmt.Sprintf("The gate %s in the ConfigMap %s has no description.", key, gatesMap)
		case in.Acks.Data[key] == "true":
			continue
		default:
			blocker.Reason = "AdminAckRequired"
			blocker.Message = fmt.Sprintf("%.4000s To acknowledge this, set %s to \"true\" in the ConfigMap %s.", message, key, acksMap)
		}
		blockers = append(blockers, blocker)
	}
	return blockers
}

func operators(all []*configv1.ClusterOperator) []Blocker {
	var blockers []Blocker
	for _, operator := range all {
		i := slices.IndexFunc(operator.Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool {
			return c.Type == configv1.OperatorUpgradeable && c.Status == configv1.ConditionFalse
		})
		if i < 0 {
			continue
		}
		condition := operator.Status.Conditions[i]
		blockers = append(blockers, Blocker{
			Name:   operatorPrefix + operator.Name,
			Reason: fmt.Sprintf("%.200s", cmp.Or(condition.Reason, "ClusterOperatorNotUpgradeable")),
			Message: fmt.Sprintf("Cluster operator %s holds back updates to a later minor version: %.2000s",
				operator.Name, cmp.Or(condition.Message, condition.Reason, "it gives no reason")),
		})
	}
	slices.SortFunc(blockers, func(a, b Blocker) int { return strings.Compare(a.Name, b.Name) })
	return blockers
}

// Condition returns Upgradeable=False without a transition time, or nil if
// nothing is in the way: the condition is never True.
func Condition(blockers []Blocker) *configv1.ClusterOperatorStatusCondition {
	if len(blockers) == 0 {
		return nil
	}
	condition := &configv1.ClusterOperatorStatusCondition{
		Type: configv1.OperatorUpgradeable, Status: configv1.ConditionFalse, Reason: blockers[0].Reason, Message: blockers[0].Message,
	}
	if len(blockers) == 1 {
		return condition
	}
	condition.Message = "Several things hold back updates to a later minor version:"
	onlyOperators := true
	var unlisted []string
	for i, blocker := range blockers {
		if i < maxBlockers {
			condition.Message += "\n* " + blocker.Message
		} else {
			unlisted = append(unlisted, strings.TrimPrefix(blocker.Name, operatorPrefix))
		}
		onlyOperators = onlyOperators && strings.HasPrefix(blocker.Name, operatorPrefix)
		if blocker.Reason != condition.Reason {
			condition.Reason = "MultipleReasons"
		}
	}
	if len(unlisted) > 0 {
		condition.Message += "\n* Also: " + list(unlisted) + "."
	}
	if onlyOperators {
		condition.Reason = "ClusterOperatorsNotUpgradeable"
	}
	return condition
}
