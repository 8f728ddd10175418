package inventory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// format1 is stored in clusters. It must open whole for good.
const format1 = `[{"kind":"ConfigMap","name":"kept","version":"v1","uid":"1","manifest":"m","live":"l","schema":"s"},
{"group":"batch","kind":"Job","namespace":"n","name":"j","version":"v1","uid":"2","createOnly":true,"unlabelled":true,"finished":true,"deleting":true,"droppedIn":"1.0.0"}]`

func TestStoredForms(t *testing.T) {
	ctx := t.Context()
	store := recordstore.NewStore(corev1client.NewForConfigOrDie(testenv.ControlPlane(t).Config(controlplane.Admin)), "default")
	testenv.Must(t, store.Put(ctx, kind, "cvo-inventory-0", 1, []byte(format1)))
	testenv.Must(t, store.Put(ctx, kind, "cvo-inventory-1", Format+1, []byte(`"from the future"`)))
	testenv.Must(t, store.Put(ctx, kind, "cvo-inventory-2", Format, []byte(`[{"broken`)))
	testenv.Must(t, store.Put(ctx, kind, "cvo-inventory-9", Format, []byte(`[{}]`)))
	open := func(wantUnreadable int) *Inventory {
		records, err := store.List(ctx)
		testenv.Must(t, err)
		inv, unreadable := Open(store, records)
		if len(unreadable) != wantUnreadable {
			t.Errorf("unreadable are %v", unreadable)
		}
		return inv
	}

	inv := open(3)
	want := []Entry{
		{Kind: "ConfigMap", Name: "kept", Version: "v1", UID: "1", Manifest: "m", Live: "l", Schema: "s"},
		{Group: "batch", Kind: "Job", Namespace: "n", Name: "j", Version: "v1", UID: "2", CreateOnly: true, Unlabelled: true, Finished: true, Deleting: true, DroppedIn: "1.0.0"},
	}
	if got := inv.All(); !slices.Equal(got, want) {
		t.Errorf("format 1 opens as %+v", got)
	}

	// The longest names that there can be, for more objects than one ConfigMap holds.
	for i := range 3 * shardSize {
		inv.Put(For(payload.ID{Group: strings.Repeat("g", 253), Kind: strings.Repeat("K", 63), Namespace: strings.Repeat("n", 63), Name: fmt.Sprintf("%0253d", i)}, "v1"))
	}
	inv.MarkDropped("2.0.0", fixture.Manifests("f ConfigMap kept"))
	testenv.Must(t, inv.Flush(ctx))
	all := open(1).All() // The damaged ones have been mended.
	if !slices.Equal(all, inv.All()) || !slices.Equal(all[:2], want) || all[2].DroppedIn != "2.0.0" {
		t.Errorf("%d entries came back, starting with %+v", len(all), all[:3])
	}
	future, err := store.ConfigMaps.Get(ctx, "cvo-inventory-1", metav1.GetOptions{})
	if testenv.Must(t, err); future.Data["content"] != `"from the future"` {
		t.Error("a later release's record was overwritten")
	}
}
