package step

import (
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/jobrun"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Manifests are those of the release that is being applied, as one cluster has selected them.
type Manifests struct {
	*payload.Release
	// Selected passed the inclusion annotations, and Applied also capabilities and overrides.
	Selected, Applied []*payload.Manifest
	// Off are those of Selected whose optional component is switched off.
	Off []*payload.Manifest
	// Earlier holds the images of the release before, to name the versions that operands report.
	Earlier   payload.Images
	Overrides []configv1.ComponentOverride
	// Occasion is what the release is applied for.
	Occasion write.Occasion
}

// Planned returns what a release says of a ClusterOperator's related workload.
func (r Manifests) Planned(id payload.ID) (operatorstatus.Workload, error) {
	w := operatorstatus.Workload{ID: id}
	for _, m := range slices.Backward(r.Selected) {
		if m.ID == id && !write.Deletes(m) {
			object, err := m.Object()
			if err != nil {
				return w, err
			}
			w.Planned, w.Stopped, w.Exempt = workload.Judge(object).Images, workload.Stopped(object), r.Exemption(m)
			w.MayStop = ownership.IgnoresReplicas(object)
			break
		}
	}
	return w, nil
}

// Exemption says why a manifest's object is not updated, and what to do about it. It is empty for one that is.
func (r Manifests) Exemption(m *payload.Manifest) string {
	switch {
	case m.Unmanaged(r.Overrides):
		return fmt.Sprintf("spec.overrides leaves %s unmanaged: remove that entry, or update it yourself", m.ID)
	case m.CreateOnly():
		return fmt.Sprintf("%s is create-only: update it yourself, or delete it", m.ID)
	}
	return ""
}

// awaitedWorkloads returns, by component, the workloads and Jobs that the release applies or that
// spec.overrides leaves unmanaged.
func (r Manifests) awaitedWorkloads(applied map[payload.ID]*payload.Manifest) map[string][]*payload.Manifest {
	workloads := map[string][]*payload.Manifest{}
	for _, m := range r.Selected {
		if when, _ := jobrun.Of(m); r.Occasion.Rollback && m.ID.GroupKind() == kinds.Job && !when.Rollback {
			continue // The live Job may be the newer release's.
		}
		if kinds.Of(m.ID.GroupKind()).Awaited && !write.Deletes(m) && (applied[m.ID] == m || m.Unmanaged(r.Overrides)) {
			_, component := m.RunLevel()
			workloads[component] = append(workloads[component], m)
		}
	}
	return workloads
}
