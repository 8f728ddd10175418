package plan

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// lacksRight tells a refusal by RBAC from one by admission, which has the same status code.
func lacksRight(err error) bool {
	return apierrors.IsForbidden(err) && unauthorized.MatchString(err.Error())
}

func (p *planner) whyNoDeployment() string {
	if p.installed.Forbidden != nil {
		return "cannot be read"
	}
	return "is missing"
}

// checkAccess says what the plan had to do without.
func (p *planner) checkAccess(context.Context) error {
	unchecked := func(format string, args ...any) {
		p.plan.Checks = append(p.plan.Checks, Check{Name: "Access", Verdict: Unchecked, Message: fmt.Sprintf(format, args...)})
	}
	if p.installed.Forbidden != nil && p.installed.Runner == "" {
		unchecked("you may not read the operator's namespace, so the cluster is taken to run the operator that its release holds")
	}
	var resources []string
	for _, resource := range p.forbidden {
		resources = append(resources, resource.Resource)
	}
	if len(resources) > 0 {
		unchecked("you may not read %s, so their defaults are assumed", strings.Join(resources, ", "))
	}
	if len(p.unreadObjects) > 0 {
		unchecked("you may not read %d of the objects, so only their manifests were compared", len(p.unreadObjects))
	}
	return nil
}

// estimate finds what a step would do, without the read or the dry run that the user has been
// refused. It reports false if there is nothing to say of the object.
func (t *trial) estimate() (listed bool) {
	old := t.currentObjects[t.manifest.ID]
	// Only a release that has been applied to its end tells what the cluster has.
	settled := t.currentErr == nil && !t.isFresh() && cvstatus.Completed(t.snapshot.Version.Status.History[0])
	switch {
	case t.unread && (t.currentErr != nil || !settled && t.isAccepted()):
		return true // There is no other manifest to compare with.
	case t.unread && write.Deletes(t.manifest):
		if old != nil && t.mode == order.Update {
			t.Action = Delete
		}
	case t.unread && t.estimateRun(old != nil):
	case t.unread:
		compared := compare(old, t.manifest)
		t.Action, t.Fields, t.Restarts = compared.Action, compared.Fields, compared.Restarts
		if t.byUpstream && t.Action == Change {
			t.compareAsUpstream(old)
		}
	case t.Action != Change || t.desired == nil:
		return true
	case t.installed.Inventory != nil && !t.byUpstream:
		t.blocker = "" // The write is certain, and may be one that runs a failed Job again.
	default:
		// With no inventory, only the dry run would have shown that most objects stay as they are.
		var changed []Field
		if old != nil {
			changed = compare(old, t.manifest).Fields
		}
		merged := t.merged()
		t.requested = slices.DeleteFunc(diff(t.live, merged), func(f Field) bool {
			return !overlaps(changed, f.Path) && (settled && old != nil || covers(f.From, f.To))
		})
		if t.Restarts = restarts(merged, t.requested); len(t.requested) == 0 {
			if t.Action = Adopt; t.byUpstream || t.plan.Operator.From == Ours {
				t.Action = None
			}
		}
	}
	return t.Action != None
}

// compareAsUpstream leaves out of a comparison of manifests what upstream's operator would not write.
func (t *trial) compareAsUpstream(old *payload.Manifest) {
	before, errBefore := desiredstate.Object(old, desiredstate.Inputs{})
	desired, err := desiredstate.Object(t.manifest, desiredstate.Inputs{})
	if errBefore != nil || err != nil {
		return
	}
	// Merging the old manifest too keeps upstream's own defaults out of the difference.
	after := upstreamMerge(before, desired)
	if t.Fields = diff(upstreamMerge(before, before), after); len(t.Fields) == 0 || t.manifest.ID.GroupKind() == kinds.ClusterOperator {
		t.Action, t.Fields = None, nil
	}
	t.Restarts = restarts(after, t.Fields)
}

// covers reports whether a stored value may be a given one with the server's defaults filled in.
func covers(stored, given any) bool {
	switch given := given.(type) {
	case nil:
		return true
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for name, child := range given {
			if !covers(fields[name], child) {
				return false
			}
		}
		return true
	case string:
		if strings.Contains(given, redact.Placeholder) {
			return false // Two values that are hidden look alike.
		}
	case []any:
		items, _ := stored.([]any)
		return slices.EqualFunc(items, given, covers)
	}
	return stored == given || stored == nil && reflect.ValueOf(given).IsZero()
}
