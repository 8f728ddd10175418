package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// trialTimeout bounds how long a slow webhook keeps a change from starting.
const trialTimeout = 30 * time.Second

// Trial is a change to a complete release that the API server is to check before any of it is written.
type Trial struct {
	Manifests []*payload.Manifest
	Inputs    desiredstate.Inputs
}

// Run writes each manifest as a dry run, and describes the first that the server finds invalid, if any.
// Every other failure may pass, or be mended by the change itself, and is left for the rollout to report.
func (t Trial) Run(ctx context.Context, client *kube.Client) (refusal string) {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	changesSchemas := slices.ContainsFunc(t.Manifests, func(m *payload.Manifest) bool { return m.ID.GroupKind() == kinds.CRD })
	refusals := make([]string, len(t.Manifests))
	var group errgroup.Group
	group.SetLimit(8)
	for i, m := range t.Manifests {
		if Enforces(m) && (!changesSchemas || !kinds.IsCustom(m.ID.GroupKind())) {
			group.Go(func() error {
				for tries, conflict := 0, true; conflict && tries < 5; tries++ {
					refusals[i], conflict = t.try(ctx, client, m)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // None returns an error.
	return cmp.Or(refusals...)
}

func (t Trial) try(ctx context.Context, client *kube.Client, m *payload.Manifest) (refusal string, conflict bool) {
	object, err := Locate(ctx, client, m)
	if err != nil {
		return "", false
	}
	desired, err := object.Desired(t.Inputs)
	if err != nil {
		return fmt.Sprintf("%s: %v", m.ID, err), false
	}
	live, err := object.Get(ctx)
	if err == nil {
		object.Writer.DryRun = true
		_, err = object.Write(ctx, Decision{Action: Apply}, desired, live)
	}
	if err != nil {
		if found := apply.Classify(err, desired, live); found.Reason == apply.ReasonInvalid {
			return fmt.Sprintf("the API server refuses %s: %s", m.ID, found.Message), false
		}
	}
	return "", apierrors.IsConflict(err)
}
