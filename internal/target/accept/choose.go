// Package accept decides which release a cluster runs, fetches and verifies the one that is asked
// for, and judges whether the cluster may move to it.
package accept

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

// Choice is the releases that matter to a cluster. A target with no image is none.
type Choice struct {
	// Current is the last accepted release, which runs until the candidate is accepted.
	Current, Candidate request.Target
	// Unchecked spares the candidate the preconditions, as whoever started the operator chose it.
	Unchecked bool
	// Local says that the candidate is the release on the operator's disk, which needs no pull and no signature.
	Local bool
}

// Choose decides from the history, what the spec asks for, and the release on the operator's disk.
// hosted says that the operator is restarted for each update, so that its own release always counts.
func Choose(history []configv1.UpdateHistory, asked, local request.Target, hosted bool) Choice {
	if len(history) == 0 {
		return Choice{Current: local}
	}
	choice := Choice{Current: request.Target{Version: history[0].Version, Image: history[0].Image}}
	isNew := !slices.ContainsFunc(history, func(h configv1.UpdateHistory) bool {
		return h.Image == local.Image || h.Image == "" && h.Version == local.Version
	})
	if _, installed := cvstatus.LastCompleted(history); asked.Image != "" && installed {
		choice.Candidate = asked
		// Going back from an unfinished update to the operator's own release is the way out of a bad one.
		choice.Unchecked = asked.Image == local.Image && (isNew || hosted || history[0].State != configv1.CompletedUpdate)
	} else if isNew || hosted {
		choice.Candidate, choice.Unchecked = local, true
	}
	if c := choice.Candidate; c.Image == choice.Current.Image && (c.Version == "" || c.Version == choice.Current.Version) {
		return Choice{Current: choice.Current}
	}
	choice.Local = choice.Candidate.Image != "" && choice.Candidate.Image == local.Image
	return choice
}
