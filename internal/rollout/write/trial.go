package write

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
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

const (
	// trialTimeout bounds one round of dry runs.
	trialTimeout = 30 * time.Second
	// trialRounds is how many may end with no verdict before the change starts regardless. It may be just what a webhook needs.
	trialRounds = 3
)

// Trial is a change to a complete release that the API server is to check before any of it is written.
type Trial struct {
	Manifests []*payload.Manifest
	Inputs    desiredstate.Inputs
}

// TrialResult is the outcome of a trial. With neither field set, the change may start.
type TrialResult struct {
	// Refusal describes the first object that the server finds invalid.
	Refusal string
	// Undecided is set until the server has answered for every object.
	Undecided bool

	trial  Trial
	rounds int
}

// Run makes one round of dry runs, and says when to make the next, if ever. last is the result of the round
// before, which may be of another trial. A refusal is checked again, since a CRD or a policy may change.
func (t Trial) Run(ctx context.Context, client *kube.Client, last TrialResult) (_ TrialResult, again time.Duration) {
	if !reflect.DeepEqual(last.trial, t) {
		last = TrialResult{}
	}
	refusal, answered := t.round(ctx, client)
	next := TrialResult{Refusal: refusal, trial: t, rounds: last.rounds + 1}
	if !answered {
		next.Refusal = cmp.Or(refusal, last.Refusal)
	}
	if next.Refusal != "" {
		return next, time.Minute
	} else if next.Undecided = !answered && next.rounds < trialRounds; next.Undecided {
		return next, 3 * time.Second
	}
	return next, 0
}

// round writes each manifest as a dry run. A refusal for any other cause than its content is left for the
// rollout to report, since the change itself may mend it.
func (t Trial) round(ctx context.Context, client *kube.Client) (refusal string, answered bool) {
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
	answered = group.Wait() == nil
	return cmp.Or(refusals...), answered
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
