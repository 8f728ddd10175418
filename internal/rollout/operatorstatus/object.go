package operatorstatus

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// SettleTime is how long a controller that names no generation has to take back a good status after a change.
const SettleTime = 10 * time.Second

// The reasons that objects with health rules give to conditions.
const (
	objectNotReady = "ObjectNotReady"
	objectFailed   = "ObjectFailed"
)

// Object is one whose health rules feed a ClusterOperator.
type Object struct {
	ID payload.ID
	// Reference is its entry in relatedObjects. It is zero while its kind is not served.
	Reference configv1.ObjectReference
	Verdict   healthrule.Verdict
	// Unwritten is set while the release has yet to write it.
	Unwritten bool
	// Written is the digest of what the release last wrote, if it writes the object.
	Written string
	// WrittenAt is when a rollout first saw that digest. It is zero if no rollout waits for the object.
	WrittenAt time.Time
	// Exempt says why the release does not write it at all, and what to do about that.
	Exempt string
}

// objectState is an Object with what keeps it from counting as ready, if anything.
type objectState struct {
	Object
	pending string
}

// assessObjects returns how each object stands, the digests whose settle time has passed, and when the next one's will.
func (in Input) assessObjects() (all []objectState, settled map[string]string, after time.Duration) {
	before, settled := operand.Settled(in.Live), map[string]string{}
	for _, o := range in.Objects {
		s, key := objectState{o, o.Verdict.Cause}, path.Join(o.ID.GroupKind().String(), o.ID.Namespace, o.ID.Name)
		if before[key] != "" {
			settled[key] = before[key]
		}
		switch left := SettleTime - in.Now.Sub(o.WrittenAt); {
		case o.Unwritten:
			// A failure may be just what the release mends.
			s.pending, s.Verdict.Failed = "the release has not written it yet", false
		case s.pending != "" || !in.Reached || o.Written == "" || o.Written == before[key]:
		case o.Verdict.MayBeStale && left > 0:
			s.pending = fmt.Sprintf("its status names no generation, so its controller gets %s to react to the change", SettleTime)
			after = min(cmp.Or(after, left), left)
		default:
			settled[key] = o.Written
		}
		all = append(all, s)
	}
	return all, settled, after
}

// relatedObjects returns those of the manifest, and the objects that have rules.
func (in Input) relatedObjects() []configv1.ObjectReference {
	related := slices.Clone(in.Manifest.RelatedObjects)
	for _, o := range in.Objects {
		if o.Reference.Name != "" && !slices.Contains(related, o.Reference) {
			related = append(related, o.Reference)
		}
	}
	return related
}

// reportedBy returns the version or pull spec that objects give for an operand: one that is not the
// wanted, if any does. It is empty if none of those that are ready gives one.
func (in Input) reportedBy(want configv1.OperandVersion, objects []objectState) (running string, by objectState) {
	for _, o := range objects {
		if value := o.Verdict.Running[want.Name]; value != "" && o.pending == "" && (running == "" || in.isWanted(want, running)) {
			running, by = value, o
		}
	}
	return running, by
}

// isWanted reports whether what an object gives for an operand is the wanted image or version. v16.4 is 16.4.0.
func (in Input) isWanted(want configv1.OperandVersion, running string) bool {
	if operand.IsPullSpec(running) {
		return operand.Matches(want, running, in.Images)
	}
	have, haveErr := semver.ParseTolerant(running)
	wanted, wantedErr := semver.ParseTolerant(want.Version)
	return running == want.Version || haveErr == nil && wantedErr == nil && have.Equals(wanted)
}
