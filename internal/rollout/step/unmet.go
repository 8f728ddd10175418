package step

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// schemaLag is how long an API server may take to use a changed CRD.
const schemaLag = time.Second

// unmetTracker follows the fields that writes did not store, and finds out when the server takes them.
type unmetTracker struct {
	hub *watch.Hub
	// tried holds, for each object with unmet fields, the hub's connection on which those were last sent.
	tried sync.Map
}

// mayDrop lets unknown fields be left out, unless the server may still be using a CRD's last schema.
func (u *unmetTracker) mayDrop(t *turn) bool {
	crd := u.schemaOf(t)
	t.schemaAtDrop = crd.ID
	return time.Since(crd.Changed) > schemaLag
}

// note returns what the inventory keeps of the fields that a write did not store. connection is the
// hub's from before the write.
func (u *unmetTracker) note(t *turn, written apply.Written, connection int64) (fields, schemaID string) {
	if fields = write.DescribeUnmet(written); fields == "" {
		return "", ""
	}
	u.tried.Store(t.object.ID, connection)
	watchServer(t)
	return fields, cmp.Or(t.schemaAtDrop, u.schemaOf(t).ID)
}

// serverTakesMore reports whether the server would by now store fields that an entry's write left out.
// A CRD says when it has changed. A new version or feature gate of the API server shows only as a
// lost connection, so a dry run asks after each of those, and once for each rollout.
func (u *unmetTracker) serverTakesMore(ctx context.Context, t *turn, entry inventory.Entry) bool {
	watchServer(t)
	if entry.Schema != "" {
		id := u.schemaOf(t).ID
		return id != "" && id != entry.Schema
	}
	connection := u.hub.Connection()
	if last, _ := u.tried.Load(t.object.ID); last == connection || t.Paused {
		return false
	}
	more, err := askServer(ctx, t, entry)
	if err != nil {
		t.recheckIn(retryTime)
	} else if !more {
		u.tried.Store(t.object.ID, connection)
	}
	return more
}

func (u *unmetTracker) schemaOf(t *turn) watch.Schema {
	return u.hub.Schema(t.object.Resource.GroupResource())
}

// watchServer runs the step again when its kind's CRD changes, or the API server may have.
func watchServer(t *turn) {
	t.view.Topics = append(t.view.Topics, payload.ID{Group: t.object.ID.Group}, payload.ID{Group: watch.AllGroups})
}

func askServer(ctx context.Context, t *turn, entry inventory.Entry) (bool, error) {
	desired, err := t.object.Desired(t.inputs)
	if err != nil {
		return false, err
	}
	live, err := t.object.Get(ctx)
	if err != nil {
		return false, err
	}
	return t.object.ServerTakesMore(ctx, entry, desired, live)
}
