package status

import (
	"encoding/json"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// These are sizes as JSON, in which one "<" takes six bytes. etcd refuses an object of 1.5 MiB, and
// spec and managed fields count towards that.
const (
	maxStatus    = 1 << 20
	maxCondition = 32 << 10
	// maxNote is for the messages of risks, and for the history's notes, once status is too large.
	maxNote = 600
)

func size[T any](value T) int {
	content, _ := json.Marshal(value) // These types always encode.
	return len(content)
}

// clip shortens a text until it takes at most limit bytes as JSON.
func clip(s string, limit int) string {
	for encoded := size(s); encoded > limit; encoded = size(s) {
		s = text.Clip(s, len(s)*limit/encoded-1)
	}
	return s
}

// fit keeps status within what the API server stores, whatever operators and update services have
// said. It shortens messages first, and then leaves out the oldest updates. It returns how many.
func (s *builder) fit() (omitted int) {
	if size(s.ClusterVersionStatus) <= maxStatus {
		return 0
	}
	s.ClusterVersionStatus = *s.DeepCopy() // The lists of updates are the caller's.
	shorten := func(risks []configv1.ConditionalUpdateRisk) {
		for i := range risks {
			risks[i].Message = clip(risks[i].Message, maxNote)
			for j := range risks[i].Conditions {
				risks[i].Conditions[j].Message = clip(risks[i].Conditions[j].Message, maxNote)
			}
		}
	}
	shorten(s.ConditionalUpdateRisks)
	for _, update := range s.ConditionalUpdates {
		shorten(update.Risks)
		for i := range update.Conditions {
			update.Conditions[i].Message = clip(update.Conditions[i].Message, maxNote)
		}
	}
	for i := 1; i < len(s.History); i++ {
		s.History[i].AcceptedRisks = clip(s.History[i].AcceptedRisks, maxNote)
	}

	excess := size(s.ClusterVersionStatus) - maxStatus
	for excess > 0 && len(s.ConditionalUpdates) > 0 {
		last := s.ConditionalUpdates[len(s.ConditionalUpdates)-1]
		s.ConditionalUpdates, excess = s.ConditionalUpdates[:len(s.ConditionalUpdates)-1], excess-size(last)
		// One that is recommended stays among the available ones.
		if !slices.ContainsFunc(s.AvailableUpdates, func(r configv1.Release) bool { return r.Image == last.Release.Image }) {
			omitted++
		}
	}
	if excess > 0 {
		s.ConditionalUpdateRisks, excess = nil, excess-size(s.ConditionalUpdateRisks)
	}
	for ; excess > 0 && len(s.AvailableUpdates) > 0; omitted++ {
		excess -= size(s.AvailableUpdates[len(s.AvailableUpdates)-1])
		s.AvailableUpdates = s.AvailableUpdates[:len(s.AvailableUpdates)-1]
	}
	if excess > 0 {
		s.Desired.URL, s.Desired.Channels = "", nil
	}
	return omitted
}

func describeOmitted(count int) string {
	return fmt.Sprintf("The update service offers more than status can hold, so %d of the oldest updates are left out.", count)
}
