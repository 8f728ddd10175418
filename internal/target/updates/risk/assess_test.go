package risk

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
)

// update makes a conditional update from risks written NAME:RULE,RULE, where a rule is Always or a query.
func update(version string, risks ...string) configv1.ConditionalUpdate {
	u := configv1.ConditionalUpdate{Release: configv1.Release{Version: version, Image: "r@" + version}}
	for _, text := range risks {
		name, rules, _ := strings.Cut(text, ":")
		risk := configv1.ConditionalUpdateRisk{Name: name, Message: "m", URL: "https://risk.test"}
		for query := range strings.SplitSeq(rules, ",") {
			rule := configv1.ClusterCondition{Type: graph.Always}
			if query != graph.Always {
				rule = configv1.ClusterCondition{Type: graph.PromQL, PromQL: &configv1.PromQLClusterCondition{PromQL: query}}
			}
			risk.MatchingRules = append(risk.MatchingRules, rule)
		}
		u.Risks = append(u.Risks, risk)
	}
	return u
}

func input(now time.Time, updates ...configv1.ConditionalUpdate) Input {
	return Input{
		Version: "1.0.0", Updates: graph.Updates{Conditional: updates}, Previous: &configv1.ClusterVersionStatus{},
		Answers: Answers{"yes": {Matches: true, At: now}, "no": {At: now}, "bad": {Err: errors.New("bad query"), At: now}},
	}
}

func verdicts(lists Lists) string {
	var items []string
	for _, u := range lists.Conditional {
		items = append(items, fmt.Sprint(u.Conditions[0].Status, " ", u.Conditions[0].Reason))
	}
	return strings.Join(items, ", ")
}

func TestRecommended(t *testing.T) {
	now := time.Now()
	for risks, want := range map[string]string{
		"A:no":                "True NotExposedToRisks",
		"A:Always":            "False A",
		"A-1:yes B:no":        "False ExposedToRisks",
		"A:bad,no,Always":     "True NotExposedToRisks",
		"A:bad,Always":        "False A",
		"A:bad B:unasked":     "Unknown EvaluationFailed",
		"A:unasked,no":        "Unknown EvaluationFailed",
		"A:yes B:bad":         "False MultipleReasons",
		"Accepted:yes B:no":   "True AllExposedRisksAccepted",
		"Accepted:yes B:yes":  "False B",
		"Accepted:bad B:no":   "Unknown EvaluationFailed",
		"B:bad Accepted:yes ": "Unknown EvaluationFailed",
	} {
		in := input(now, update("1.0.1", strings.Fields(risks)...))
		in.Gated, in.Accepted = true, []configv1.AcceptRisk{{Name: "Accepted"}}
		lists := Assess(in, now)
		if got := verdicts(lists); got != want || (len(lists.Available) == 1) != strings.HasPrefix(want, "True") {
			t.Errorf("%s: got %s with %v available, want %s", risks, got, lists.Available, want)
		}
	}
	if got := verdicts(Assess(input(now, update("1.0.2", "A:yes"), update("1.0.1", "A:no")), now)); got != "False A, False A" {
		t.Errorf("a risk defined twice gave %s", got)
	}
}

func TestLocalRisks(t *testing.T) {
	now := time.Now()
	in := input(now)
	in.Updates.Plain = []configv1.Release{{Version: "1.1.0", Image: "minor"}, {Version: "1.0.1", Image: "patch"}}
	in.Local = []Local{{Name: "Overrides"}, {Name: "NodeDown", Alert: true}}
	if lists := Assess(in, now); len(lists.Available) != 2 || lists.Conditional != nil || lists.Risks != nil {
		t.Errorf("without the gate, got %+v", lists)
	}
	in.Gated = true
	lists := Assess(in, now)
	if got := verdicts(lists); got != "False MultipleReasons, False NodeDown" || lists.Risks[0].Conditions[0].Reason != "Alert:firing" ||
		!slices.Equal(lists.Conditional[0].RiskNames, []string{"NodeDown", "Overrides"}) {
		t.Errorf("got %s in %+v", got, lists)
	}
}

// Status is written only when it changes, so assessing again must change nothing, even after a restart.
func TestAssessIsSteady(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := time.Now()
		in := input(now)
		for i := rapid.IntRange(1, 4).Draw(t, "updates"); i > 0; i-- {
			risks := rapid.SliceOfNDistinct(rapid.StringMatching(`[A-D]:(yes|no|bad)(,(yes|no|bad))?`), 1, 3, func(s string) byte { return s[0] }).Draw(t, "risks")
			in.Updates.Conditional = append(in.Updates.Conditional, update(fmt.Sprint("1.0.", i), risks...))
		}
		in.Gated = rapid.Bool().Draw(t, "gated")
		first := Assess(in, now)
		in.Previous = &configv1.ClusterVersionStatus{ConditionalUpdates: first.Conditional, ConditionalUpdateRisks: first.Risks}
		if first.Pending = rapid.Bool().Draw(t, "restarted"); first.Pending {
			in.Answers = nil
		}
		if second := Assess(in, now.Add(time.Minute)); !reflect.DeepEqual(first, second) {
			t.Fatalf("first %+v\nthen %+v", first, second)
		}
	})
}

func TestDue(t *testing.T) {
	now := time.Now()
	updates := []configv1.ConditionalUpdate{update("1.0.1", "A:bad,no,unused", "B:Always,unused", `C:up{_id=""}`)}
	updates = ForCluster(updates, "me")
	var answers Answers
	ask := func(at time.Time) (asked []string) {
		for query, ok := answers.Due(updates, at); ok; query, ok = answers.Due(updates, at) {
			asked = append(asked, query)
			answers = answers.With(query, Answer{Err: map[string]error{"bad": errors.New("bad")}[query], At: at})
		}
		slices.Sort(asked)
		return asked
	}
	all := []string{"bad", "no", `up{_id="me"}`}
	for i, want := range [][]string{all, nil, all} {
		if got := ask(now.Add(time.Duration(i) * 30 * time.Minute)); !slices.Equal(got, want) {
			t.Errorf("after %d half hours: asked %v, want %v", i, got, want)
		}
	}
}
