package cvo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// refusedValue is what the model's API server finds invalid.
const refusedValue = "refused"

// label patches an object with a label.
func label(object, value string) settings.Patch {
	return settings.Patch{Name: "label-" + object, Target: settings.Target{Name: object}, Patch: fmt.Appendf(nil, `{"metadata":{"labels":{"set":%q}}}`, value)}
}

func (c *cluster) setPatches(patches ...settings.Patch) {
	c.settings.Patches = patches
	c.settingsGeneration++
}

// patched gives each label that the running manifests have been given, as object=value.
func (p *process) patched() string {
	var found []string
	for _, m := range p.running.Applied {
		if object, _ := m.Object(); object.GetLabels()["set"] != "" {
			found = append(found, m.ID.Name+"="+object.GetLabels()["set"])
		}
	}
	return strings.Join(found, " ")
}

func (p *process) expectSettings(t *testing.T, patched string, added []string, condition ...string) {
	t.Helper()
	if p.patched() != patched || added != nil && !slices.Equal(p.added(), added) {
		t.Errorf("%q is in force and %q rolls out, want %q and %q", p.patched(), p.added(), patched, added)
	}
	for _, part := range condition {
		if got := p.condition(cvstatus.SettingsApplied); !strings.Contains(got, part) {
			t.Errorf("SettingsApplied is %q, want %q in it", got, part)
		}
	}
}

func TestChangesOfSettings(t *testing.T) {
	r := newRegistry()
	p := newCluster(r).start(r[0])
	p.finish()
	if got := p.condition(cvstatus.SettingsApplied); got != " : " {
		t.Errorf("a cluster with no settings has SettingsApplied %q", got)
	}

	p.setPatches(label("first", "a"), label("last", "a"))
	p.sync()
	p.expectSettings(t, "", nil, "Unknown Checking")
	p.settle()
	p.expectSettings(t, "first=a last=a", []string{"first", "last"}, "Unknown RollingOut")
	p.restart(r[0])
	p.settle()
	p.expectSettings(t, "first=a last=a", []string{"first", "last"}, "Unknown RollingOut")
	p.finish()
	p.expectSettings(t, "first=a last=a", nil, "True AsExpected: Generation 1")
	if risks := p.version.Status.History[0].AcceptedRisks; p.history() != "1.0.0" || strings.Count(risks, `"label-first"`) != 1 {
		t.Errorf("the history is %s, with the risks %q", p.history(), risks)
	}

	for cause, bad := range map[string]settings.Patch{"matches nothing": label("nope", "b"), "API server refuses": label("last", refusedValue)} {
		p.setPatches(label("first", "b"), bad)
		for range 2 {
			p.finish()
			p.expectSettings(t, "first=a last=a", nil, "False InvalidSettings", "last good settings", cause)
			p.restart(r[0])
		}
		p.ask(r[1].Image, false)
		if p.finish(); p.history() != "1.0.0" || !strings.Contains(p.condition(cvstatus.ReleaseAccepted), cause) {
			t.Errorf("the history is %s, and ReleaseAccepted %s", p.history(), p.condition(cvstatus.ReleaseAccepted))
		}
		p.ask("", false)
	}

	expiring := label("last", "a")
	expiring.Expires = p.now.Add(time.Hour).Format(time.RFC3339)
	p.setPatches(label("first", "a"), expiring)
	starts := p.starts
	if d := p.finish(); d.next.IsZero() || p.starts > starts+1 {
		t.Errorf("nothing will notice the expiry, or %d rollouts have started", p.starts-starts)
	}
	// It expires even while the settings are bad.
	p.setPatches(label("nope", "b"))
	p.now = p.now.Add(time.Hour)
	p.settle()
	p.expectSettings(t, "first=a", []string{"last"}, "False")

	p.setPatches()
	if d := p.finish(); p.patched() != "" || p.condition(cvstatus.SettingsApplied) != " : " || !d.next.IsZero() || len(p.record.Unapplied) > 0 {
		t.Errorf("%q is left, with %s and the record %+v", p.patched(), p.condition(cvstatus.SettingsApplied), p.record)
	}
}

func TestARequiredParameter(t *testing.T) {
	r := newRegistry()
	r[1].Extensions = map[string]string{names.DeclarationsKey: `{"apiVersion":"cvo.openshift.io/v1","parameters":[{"name":"domain","type":"string"}]}`}
	p := newCluster(r).start(r[0])
	p.finish()
	p.ask(r[1].Image, true)
	if p.finish(); p.history() != "1.0.0" || !strings.Contains(p.condition(cvstatus.ReleaseAccepted), "parameter domain") {
		t.Fatalf("the history is %s, and ReleaseAccepted %s", p.history(), p.condition(cvstatus.ReleaseAccepted))
	}
	p.settings.Parameters = map[string]json.RawMessage{"domain": []byte(`"a"`)}
	if p.finish(); p.history() != "1.0.1 1.0.0" {
		t.Fatalf("the history is %s", p.history())
	}

	// With neither good settings nor a record of any, nothing is assumed.
	p.settings.Parameters, p.record = nil, progress.Record{}
	p.restart(r[1])
	if p.finish(); p.runs() != "nothing" || !strings.HasPrefix(p.condition(cvstatus.Failing), "True InvalidSettings: Nothing is applied until") {
		t.Errorf("%s runs, and Failing is %s", p.runs(), p.condition(cvstatus.Failing))
	}
	p.settings.Parameters = map[string]json.RawMessage{"domain": []byte(`"a"`)}
	p.finish()
	for _, name := range []configv1.ClusterStatusConditionType{cvstatus.Failing, configv1.OperatorProgressing} {
		if got := p.condition(name); p.runs() != "1.0.1 Reconcile" || !strings.HasPrefix(got, "False :") {
			t.Errorf("%s runs, and %s is %s", p.runs(), name, got)
		}
	}
}
