package step

import (
	"cmp"
	"context"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func describeUnmet(written apply.Written) string {
	return text.Line(strings.Join(written.Unmet, ", "), 250)
}

// noteUnmet records the fields that a write did not make. connection is the hub's from before the write.
func (t *task) noteUnmet(entry *inventory.Entry, written apply.Written, connection int64) {
	if entry.Unmet = describeUnmet(written); entry.Unmet == "" {
		return
	}
	entry.Schema = cmp.Or(t.lacking, t.Hub.Schema(t.resource.GroupResource()).ID)
	t.tried.Store(t.id, connection)
	t.followServer()
}

// followServer runs the step again when its kind's CRD changes, or the API server may have.
func (t *task) followServer() {
	t.view.Topics = append(t.view.Topics, payload.ID{Group: t.id.Group}, payload.ID{Group: watch.AllGroups})
}

// serverTakesMore reports whether the server would by now store fields that an entry's write left out.
// A CRD says when it has changed. A new version or feature gate of the API server shows only as a
// lost connection, so a dry run asks after each of those, and once for each rollout.
func (t *task) serverTakesMore(ctx context.Context, entry inventory.Entry) bool {
	if entry.Unmet == "" && entry.Schema == "" {
		return false
	}
	t.followServer()
	if entry.Schema != "" {
		id := t.Hub.Schema(t.resource.GroupResource()).ID
		return id != "" && id != entry.Schema || entry.Unmet == "" // An earlier operator did not name the fields.
	}
	connection := t.Hub.Connection()
	if last, _ := t.tried.Load(t.id); last == connection || t.Paused {
		return false
	}
	written, err := t.rehearse(ctx)
	if err != nil {
		t.soon(retryTime)
		return false
	}
	if describeUnmet(written) != entry.Unmet {
		return true
	}
	t.tried.Store(t.id, connection)
	return false
}

func (t *task) rehearse(ctx context.Context) (apply.Written, error) {
	desired, err := t.desired(*t.inputs.Load())
	if err != nil {
		return apply.Written{}, err
	}
	live, err := t.writer.Get(ctx, t.id.Name)
	if err != nil {
		return apply.Written{}, err
	}
	writer := t.writer
	writer.DryRun = true
	return writer.Write(ctx, desired, live)
}
