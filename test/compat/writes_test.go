package compat

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// address is an object as the audit log names it.
type address struct{ group, resource, namespace, name string }

func addressOf(r controlplane.Request) address {
	return address{r.Group, r.Resource, r.Namespace, r.Name}
}

// checkWrites judges a completed update by the audit log since a mark. Between them, the two
// operators may write each changed object once, and no other. filter is the cluster's selection.
func checkWrites(t *testing.T, c *sandboxtest.Cluster, from, to *release.Release, filter payload.Filter, since controlplane.Mark) {
	t.Helper()
	repaired := provokeRepair(t, c, to)
	update, err := check.Record(c.Sandbox, from, to, since)
	testenv.Must(t, err)
	if err := update.All(); err != nil {
		t.Error(err)
	}

	allowed := neededWrites(t, update.Mapper, selected(t, from, filter), selected(t, to, filter))
	allowed[repaired]++
	allowed[address{resource: "configmaps", namespace: signature.Namespace, name: signature.SavedName}]++ // It gains the new release's signature.
	writes := map[address]controlplane.Requests{}
	for _, r := range update.Log.Writes().Where(isObjectWrite) {
		writes[addressOf(r)] = append(writes[addressOf(r)], r)
	}
	if len(writes) < 2 {
		t.Errorf("the audit log shows no update: %v", writes)
	}
	for object, requests := range writes {
		// A changed Job may be tried as a change first, and the deletion of what is already gone gets 404.
		if allowed[object] == 0 || len(requests.Where(controlplane.Request.Succeeded)) > allowed[object] {
			t.Errorf("%s %s needed %d writes, and got these:\n%s", object.resource, object.name, allowed[object], requests)
		}
	}
}

// isObjectWrite reports whether a write is an operator's, and to something other than status, its
// own records, Events and access reviews.
func isObjectWrite(r controlplane.Request) bool {
	isRecord := r.Resource == "configmaps" && r.Namespace == sandbox.Namespace && strings.HasPrefix(r.Name, "cvo-")
	return (r.User == controlplane.Operator || r.User == controlplane.OperatorAccount) &&
		r.Subresource != "status" && !isRecord && r.Resource != "events" && !strings.HasSuffix(r.Resource, "reviews")
}

// neededWrites counts the writes that each object needs to get from one release's manifests to another's.
func neededWrites(t *testing.T, mapper meta.RESTMapper, from, to []*payload.Manifest) map[address]int {
	needed := map[address]int{}
	for _, m := range to {
		earlier := slices.IndexFunc(from, func(old *payload.Manifest) bool { return old.ID == m.ID })
		// Every update carries out its release's deletions, since the object may have come back.
		if removal, _ := m.Removal(); !removal && earlier >= 0 && bytes.Equal(from[earlier].JSON(), m.JSON()) {
			continue
		}
		mapping, err := mapper.RESTMapping(m.ID.GroupKind())
		testenv.Must(t, err)
		object := address{m.ID.Group, mapping.Resource.Resource, m.ID.Namespace, m.ID.Name}
		needed[object]++
		if earlier >= 0 && m.ID.Kind == "Job" {
			needed[object]++ // It is deleted and created.
		}
	}
	return needed
}

func selected(t *testing.T, r *release.Release, filter payload.Filter) []*payload.Manifest {
	loaded, err := payload.Load(os.DirFS(r.Dir), payload.Options{Image: r.Image, Profile: filter.Profile})
	testenv.Must(t, err)
	return loaded.Select(filter)
}

// provokeRepair deletes the last ConfigMap of a sample release, and waits until the audit log shows it
// created again. By then the operator has gone on from the update to keeping the release in place.
func provokeRepair(t *testing.T, c *sandboxtest.Cluster, r *release.Release) (object address) {
	t.Helper()
	for _, o := range r.Objects {
		if o.Kind == "ConfigMap" && !o.Delete && !o.CreateOnly && o.Namespace == "sample-platform" {
			object = address{resource: "configmaps", namespace: o.Namespace, name: o.Name}
		}
	}
	mark := c.Plane.Mark()
	testenv.Must(t, c.Kube.CoreV1().ConfigMaps(object.namespace).Delete(t.Context(), object.name, metav1.DeleteOptions{}))
	testenv.Eventually(t, func() error {
		if !slices.ContainsFunc(c.Audit(t, mark), func(r controlplane.Request) bool { return addressOf(r) == object && r.Code == http.StatusCreated }) {
			return errors.New("ConfigMap " + object.name + " has not been put back")
		}
		return nil
	})
	return object
}
