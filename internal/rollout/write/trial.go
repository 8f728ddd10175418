package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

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
				return wait.ExponentialBackoffWithContext(ctx, wait.Backoff{Duration: 20 * time.Millisecond, Factor: 3, Steps: 5}, func(ctx context.Context) (done bool, _ error) {
					refusals[i], done = t.try(ctx, client, m)
					return done, nil
				})
			})
		}
	}
	_ = group.Wait() // An error only says that some dry run got no verdict.
	return cmp.Or(refusals...)
}

// try makes one dry run. Unless it is done, another may get a verdict.
func (t Trial) try(ctx context.Context, client *kube.Client, m *payload.Manifest) (refusal string, done bool) {
	object, err := Locate(ctx, client, m)
	var desired, live *unstructured.Unstructured
	if err == nil {
		if desired, err = object.Desired(t.Inputs); err != nil {
			return fmt.Sprintf("%s: %v", m.ID, err), true
		}
		live, err = object.Get(ctx)
	}
	if object.Writer.DryRun = true; err == nil {
		_, err = object.Write(ctx, Decision{Action: Apply}, desired, live)
	}
	if err == nil {
		return "", true
	}
	switch found := apply.Classify(err, desired, live); found.Reason {
	case apply.ReasonInvalid:
		return fmt.Sprintf("the API server refuses %s: %s", m.ID, found.Message), true
	case apply.ReasonTypeMissing, apply.ReasonNotFound, apply.ReasonForbidden:
		return "", true
	}
	return "", false
}
