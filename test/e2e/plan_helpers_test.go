package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/orphans"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// planned runs plan, and checks that it writes nothing and that its exit status fits its verdict.
func (w *world) planned(t *testing.T, args ...string) *plan.Plan {
	t.Helper()
	var stderr strings.Builder
	cmd := w.CVOCommand(t, append([]string{"plan", "-o", "json"}, args...)...)
	cmd.Stderr = &stderr
	mark, started := w.Plane.Mark(), time.Now()
	out, err := cmd.Output()
	took := time.Since(started)
	var p plan.Plan
	if json.Unmarshal(out, &p) != nil || (err != nil) != (p.Verdict == plan.Fails) {
		t.Fatalf("plan: %v\n%s%s", err, out, &stderr)
	}
	requests := w.Audit(t, mark).By(controlplane.Admin)
	if writes := requests.Writes(); len(writes) > 0 {
		t.Errorf("plan wrote:\n%s", writes)
	}
	t.Logf("planning took %s and %d requests", took.Round(10*time.Millisecond), len(requests))
	return &p
}

func planText(t *testing.T, p *plan.Plan) string {
	t.Helper()
	var out strings.Builder
	testenv.Must(t, p.Print(&out, true))
	return out.String()
}

// carriedOut checks that the operator's writes since a mark are those of a plan, no more and no fewer.
func (w *world) carriedOut(t *testing.T, p *plan.Plan, since controlplane.Mark) {
	t.Helper()
	want := map[string]bool{}
	for _, o := range p.Objects {
		resource, err := w.client.AnyVersion(t.Context(), o.ID().GroupKind().WithVersion(o.Version))
		testenv.Must(t, err)
		actions := map[plan.Action][]plan.Action{plan.Replace: {plan.Delete, plan.Create}, plan.Adopt: {plan.Change}}[o.Action]
		if actions == nil {
			actions = []plan.Action{o.Action}
		}
		for _, action := range actions {
			want[fmt.Sprintf("%s %s.%s %s/%s", action, resource.Resource, o.Group, o.Namespace, o.Name)] = true
		}
	}
	testenv.Eventually(t, func() error {
		got := map[string]bool{}
		for _, r := range w.Audit(t, since).By(controlplane.Operator).Writes() {
			ownRecord := r.Namespace == sandbox.Namespace && strings.HasPrefix(r.Name, "cvo-") || r.Name == signature.SavedName
			if !r.Succeeded() || r.Subresource != "" || r.Resource == "events" || ownRecord {
				continue
			}
			action := plan.Change
			if r.Verb == "delete" {
				action = plan.Delete
			} else if r.Code == http.StatusCreated {
				action = plan.Create
			}
			if r.Resource == "namespaces" {
				r.Namespace = ""
			}
			got[fmt.Sprintf("%s %s.%s %s/%s", action, r.Resource, r.Group, r.Namespace, r.Name)] = true
		}
		// An object that is replaced may first have its fields taken over.
		maps.DeleteFunc(got, func(key string, _ bool) bool {
			object, changed := strings.CutPrefix(key, "change ")
			return changed && want["delete "+object] && want["create "+object]
		})
		only := func(a, b map[string]bool) []string {
			return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(key string) bool { return b[key] })
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("written but not planned: %q\nplanned but not written: %q", only(got, want), only(want, got))
		}
		return nil
	})
	t.Logf("the plan and the audit log agree on %d writes", len(want))
}

// listOrphans runs orphans, and returns the state of each by kind and name.
func listOrphans(t *testing.T, c *sandboxtest.Cluster, args ...string) map[string]string {
	t.Helper()
	var list struct{ Items []orphans.Orphan }
	out := c.CVO(t, append([]string{"orphans", "-o", "json"}, args...)...)
	if err := json.Unmarshal([]byte(out), &list); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	states := map[string]string{}
	for _, o := range list.Items {
		if states[o.Kind+"/"+o.Name] = o.Kept; o.Deleted {
			states[o.Kind+"/"+o.Name] = "deleted"
		}
	}
	return states
}

// planOpenShift plans the update between the real payloads.
func (w *world) planOpenShift(t *testing.T) *plan.Plan {
	t.Helper()
	p := w.planned(t, w.Releases[1].Image, "--force")
	text := planText(t, p)
	if p.Verdict == plan.Fails {
		t.Errorf("an update that works would fail:\n%s", text[strings.LastIndex(text, "\nChecks\n"):])
	}
	if p.Operator != (plan.Handover{From: plan.Ours, To: plan.Upstream}) {
		t.Errorf("a stock release brings upstream's operator, but the plan has %+v", p.Operator)
	}
	t.Log(text[strings.LastIndex(text, "\nLeft behind")+1:])
	return p
}

// pruneOpenShift prunes after that update.
func (w *world) pruneOpenShift(t *testing.T, p *plan.Plan) {
	t.Helper()
	const copied doc = `{apiVersion: v1, kind: ConfigMap, metadata: {name: admin-gates, namespace: default, labels: {cvo.openshift.io/managed: "true"}}}`
	w.create(t, "a-controller", copied)
	states := listOrphans(t, w.Cluster, "--prune", "--yes")
	t.Logf("pruned: %q", states)
	contains(t, states["OAuthClient/console"], "create-only")
	w.expect(t, "{apiVersion: oauth.openshift.io/v1, kind: OAuthClient, metadata: {name: console}}", ".kind", "OAuthClient")
	w.expect(t, copied, ".kind", "ConfigMap")
	if len(states) != len(p.LeftBehind) {
		t.Errorf("the orphans are %q, but the plan left behind %+v", states, p.LeftBehind)
	}
	maps.DeleteFunc(states, func(_, state string) bool { return state == "deleted" })
	if left := listOrphans(t, w.Cluster); !maps.Equal(left, states) {
		t.Errorf("pruning left %q, want %q", left, states)
	}
}

// kueueOrphans checks what the update of the batch release leaves behind.
func kueueOrphans(t *testing.T, c *sandboxtest.Cluster) {
	t.Helper()
	want := map[string]string{
		"ClusterRole/kueue-mxjob-editor-role": "", "ClusterRole/kueue-mxjob-viewer-role": "",
		"ClusterRole/kueue-proxy-role": "", "ClusterRoleBinding/kueue-proxy-rolebinding": "",
	}
	if got := listOrphans(t, c); !maps.Equal(got, want) {
		t.Errorf("the orphans are %q, want %q", got, want)
	}
}
