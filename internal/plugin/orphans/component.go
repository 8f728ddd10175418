package orphans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
)

// finalizerTime is how long a component's own controller gets to let go of its custom resources.
const finalizerTime = time.Minute

// FindWithComponents is Find with the objects of the components that are switched off. Those are kept,
// unless component names theirs. Then nothing else is returned.
func FindWithComponents(ctx context.Context, cluster *client.Client, cv *configv1.ClusterVersion, entries []inventory.Entry, component string) ([]Orphan, error) {
	found, err := find(ctx, cluster, cv, entries, func(e inventory.Entry) bool {
		return e.DroppedIn+e.Off != "" && (component == "" || e.Off == component)
	})
	for i, o := range found {
		if component == "" && o.DroppedIn == "" {
			found[i].Kept = cmp.Or(o.Kept, "prune it with --component "+o.Component)
		}
	}
	return found, err
}

// CheckOff returns an error unless the operator has finished with the cluster's choice of components, so
// that the inventory says which are off.
func CheckOff(s client.State) error {
	switch {
	case len(s.Missing) > 0:
		return errors.Join(s.Missing...)
	case s.Record.Settings == nil || !maps.Equal(s.Record.Settings.Components, s.Settings.Components):
		return errors.New("spec.components of UpdateSettings is not in force; kubectl cvo settings says why")
	case cvstatus.Find(s.Version.Status, cvstatus.SettingsApplied).Status == configv1.ConditionFalse:
		return errors.New("UpdateSettings is refused, so an earlier change may not have rolled out; kubectl cvo settings says why")
	case cvstatus.Find(s.Version.Status, cvstatus.SettingsApplied).Status == configv1.ConditionUnknown,
		cvstatus.Find(s.Version.Status, configv1.OperatorProgressing).Reason == cvstatus.NewSelection:
		return errors.New("a change of settings is still rolling out")
	}
	return nil
}

// The phases in which a component is taken apart. Each needs what the later ones delete.
const (
	customResources = iota
	apiExtensions
	everythingElse
)

func (o Orphan) phase() int {
	switch kind := o.ID().GroupKind(); {
	case o.Component == "":
		return everythingElse
	case kinds.IsCustom(kind):
		return customResources
	case kinds.Of(kind).Webhooks, kind == kinds.APIService:
		return apiExtensions
	}
	return everythingElse
}

// awaitFinalizers waits until the custom resources that are being deleted have gone.
func awaitFinalizers(ctx context.Context, cluster *client.Client, orphans []Orphan) error {
	orphans = slices.DeleteFunc(slices.Clone(orphans), func(o Orphan) bool { return o.phase() != customResources })
	if len(orphans) == 0 {
		return nil
	}
	deadline := time.Now().Add(finalizerTime)
	return cluster.Wait(ctx, nil, func(ctx context.Context) (client.Outcome, error) {
		for _, o := range orphans {
			switch _, live, err := read(ctx, cluster, o.entry); {
			case err != nil || live == nil || live.GetDeletionTimestamp() == nil:
			case time.Now().After(deadline):
				return client.Outcome{}, fmt.Errorf("the component's controllers are left running for %s: %s; run this again once it is gone", o.ID(), workload.Deletion(live))
			default:
				return client.Outcome{RecheckAt: time.Now().Add(500 * time.Millisecond)}, nil
			}
		}
		return client.Outcome{Done: true}, nil
	})
}
