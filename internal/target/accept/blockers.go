package accept

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition/upgradeable"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Newest returns the version of a history's newest entry, and whether the cluster has yet to complete it.
func Newest(history []configv1.UpdateHistory) (version string, updating bool) {
	if len(history) == 0 {
		return "", false
	}
	return history[0].Version, !cvstatus.Completed(history[0])
}

// Blockers returns what stands in the way of a later minor version, for a cluster that is at a version
// or updating to it. release is that version's, or nil if it is not loaded. If known is false, the
// answer is only as far as can be told yet.
func (in Input) Blockers(release *Selected, version string, updating bool) (blockers []upgradeable.Blocker, known bool) {
	state := upgradeable.Input{Version: version, Updating: updating, Overrides: in.Version.Spec.Overrides, Operators: in.Operators}
	var applied []*payload.Manifest
	if release != nil {
		applied = release.Applied
		for _, m := range release.Customization.Off {
			if m.ID.GroupKind() == kinds.ClusterOperator {
				state.Operators = slices.DeleteFunc(slices.Clone(state.Operators), func(co *configv1.ClusterOperator) bool { return co.Name == m.ID.Name })
			}
		}
		if in.IsOpenShift(release.Selection) {
			state.Customized = []settings.Customization{release.Settings, in.Settings.At(in.Now)}
		}
		for i, override := range state.Overrides {
			if override.Unmanaged && !slices.ContainsFunc(release.Selected, func(m *payload.Manifest) bool { return m.Unmanaged(state.Overrides[i : i+1]) }) {
				state.Unmatched = append(state.Unmatched, override)
			}
		}
	}

	// Only a rollout finds out which of the inventory's deletions have ended.
	deletionsKnown := len(in.Deleting) == 0 || release == nil
	if r := in.Running; r != nil && release != nil && r.Release == release.Release && r.Report.Settled {
		deletionsKnown = true
		for _, remark := range r.Report.Deleting {
			state.Deleting = append(state.Deleting, remark.ID.String()+" ("+remark.Text+")")
		}
	} else {
		for _, id := range in.Deleting {
			state.Deleting = append(state.Deleting, id.String())
		}
	}

	gateMap := func(live *corev1.ConfigMap, namespace, name string) upgradeable.ConfigMap {
		if live != nil {
			return upgradeable.ConfigMap{Data: live.Data}
		}
		id := payload.ID{Kind: kinds.ConfigMap.Kind, Namespace: namespace, Name: name}
		return upgradeable.ConfigMap{Missing: !state.Updating && slices.ContainsFunc(applied, func(m *payload.Manifest) bool { return m.ID == id })}
	}
	state.Gates = gateMap(in.AdminGates, upgradeable.GatesNamespace, upgradeable.GatesName)
	state.Acks = gateMap(in.AdminAcks, upgradeable.AcksNamespace, upgradeable.AcksName)
	return upgradeable.Blockers(state), deletionsKnown && in.OperatorsState.HasSynced
}
