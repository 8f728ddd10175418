package healthrule_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
)

func asJSON(t *testing.T, text string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestJudge(t *testing.T) {
	const (
		ready   = "{condition: Ready}"
		phase   = "{field: status.phase, good: [Running], failed: [Broken], messageField: status.why}"
		stalled = "{condition: Stalled, failed: [True]}"
		version = "{operand: {name: db, field: status.version}}"
	)
	for name, c := range map[string]struct{ rules, status, want string }{
		"no status":            {ready, "", "waits: it has no status yet"},
		"no such condition":    {ready, "conditions: [{type: Issuing, status: 'True'}]", "waits: it has not reported Ready"},
		"malformed conditions": {ready, "conditions: {Ready: true}", "waits: it has not reported Ready"},
		"ready":                {ready, "conditions: [{type: Ready, status: 'True', observedGeneration: 3, message: fine}]", "ready"},
		"ready, dated above":   {ready, "observedGeneration: 3, conditions: [{type: Ready, status: 'True'}]", "ready"},
		"ready, undated":       {ready, "conditions: [{type: Ready, status: 'True'}]", "ready, may be stale"},
		"an older status":      {ready, "observedGeneration: '2', conditions: [{type: Ready, status: 'True'}]", "waits: its status is for generation 2, and its controller has yet to report on 3"},
		"an older condition":   {ready, "observedGeneration: 3, conditions: [{type: Ready, status: 'True', observedGeneration: 2}]", "waits: Ready is for generation 2, and its controller has yet to report on 3"},
		"not ready":            {ready, `conditions: [{type: Ready, status: 'False', reason: Pending, message: "a\n\e[2Jb"}]`, "waits: Ready=False Pending: a \uFFFD[2Jb"},
		"a good value":         {phase, "phase: Running, observedGeneration: 3", "ready"},
		"another value":        {phase, "phase: Starting", "waits: status.phase=Starting"},
		"a failed value":       {phase, "phase: Broken, why: the disk is full", "fails: status.phase=Broken: the disk is full"},
		"an older failure":     {phase, "phase: Broken, observedGeneration: 2", "waits: its status is for generation 2, and its controller has yet to report on 3"},
		"a failure outranks":   {ready + "," + phase, "phase: Broken", "fails: status.phase=Broken"},
		"numbers and booleans": {"{field: status.rows, good: [1000000]}, {field: status.up, good: [true]}", "rows: 1000000, up: true, observedGeneration: 3", "ready"},
		"no sign of failure":   {ready + "," + stalled, "conditions: [{type: Ready, status: 'True', observedGeneration: 3}]", "ready"},
		"a sign of failure":    {ready + "," + stalled, "conditions: [{type: Stalled, status: 'True', message: gave up}]", "fails: Stalled=True: gave up"},
		"an old sign":          {ready + "," + stalled, "conditions: [{type: Stalled, status: 'True', observedGeneration: 2}]", "waits: it has not reported Ready"},
		"unknown is not good":  {"{condition: Ready, failed: [False]}", "conditions: [{type: Ready, status: Unknown}]", "waits: Ready=Unknown"},
		"an operand":           {version, "version: v1.2, observedGeneration: 3", "ready db=v1.2"},
		"no operand yet":       {version, "phase: Starting", "waits: status.version is not set yet"},
		"malformed rules fail": {"{field: spec.password, good: [x]}", "phase: Running", `fails: cvo.openshift.io/health: rule 1: "spec.password" is not a path to a value in status, such as status.phase or status.conditions[type=Ready].reason`},
	} {
		t.Run(name, func(t *testing.T) {
			object := &unstructured.Unstructured{}
			if err := object.UnmarshalJSON(asJSON(t, "{apiVersion: a/v1, kind: A, metadata: {generation: 3}, status: {"+c.status+"}}")); err != nil {
				t.Fatal(err)
			}
			v := healthrule.Judge(string(asJSON(t, "["+c.rules+"]")), object)
			got := "ready"
			switch {
			case v.Failed:
				got = "fails: " + v.Cause
			case v.Cause != "":
				got = "waits: " + v.Cause
			case v.MayBeStale:
				got += ", may be stale"
			}
			for name, running := range v.Running {
				got += fmt.Sprintf(" %s=%s", name, running)
			}
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if object.SetGeneration(1); healthrule.Judge(string(asJSON(t, "["+c.rules+"]")), object).MayBeStale {
				t.Error("the status of an object that has never changed may be stale")
			}
		})
	}
}

func TestMalformedRules(t *testing.T) {
	for rules, want := range map[string]string{
		"Ready":                                               "is not a JSON list",
		"[{conditions: Ready}]":                               "unknown field",
		"[{}]":                                                "needs a condition or a field",
		"[{field: status.a}]":                                 "needs good or failed values",
		"[{condition: Ready=True}]":                           "not a condition's type",
		"[{condition: Ready, field: status.a}]":               "not both",
		"[{condition: Ready, failed: [Expired]}]":             "status.conditions[type=Ready].reason",
		"[{condition: Ready, messageField: data.key}]":        "not a path to a value in status",
		"[{field: status.a, good: [a], failed: [A]}]":         "also a good value",
		"[{field: status.a, good: [[a]]}]":                    "must be a number",
		"[{field: status.a, failed: [a]}]":                    "only say when it has failed",
		"[{operand: {name: operator, field: status.v}}]":      "other than operator",
		"[{operand: {name: a, field: status.v, version: x}}]": "status.versions instead",
		"[" + strings.Repeat("{condition: A},", 17) + "]":     "limit of 16",
	} {
		if _, err := healthrule.Parse(string(asJSON(t, rules))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rules, err, want)
		}
	}
}
