package upgradeable

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
)

func TestCondition(t *testing.T) {
	operator := func(name, status, reason string) *configv1.ClusterOperator {
		o := &configv1.ClusterOperator{}
		o.Name = name
		o.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: "Upgradeable", Status: configv1.ConditionStatus(status), Reason: reason}}
		return o
	}
	data := func(key, value string) ConfigMap { return ConfigMap{Data: map[string]string{key: value}} }
	for _, tc := range []struct {
		in              Input
		reason, mention string
	}{
		{in: Input{Overrides: []configv1.ComponentOverride{{Kind: "Job"}}, Operators: []*configv1.ClusterOperator{operator("a", "Unknown", "X")}}},
		{Input{Updating: true}, "UpdateInProgress", "4.2.1"},
		{Input{Overrides: []configv1.ComponentOverride{{Kind: "Job", Namespace: "n", Name: "j", Unmanaged: true}}}, OverridesSet, "Job n/j"},
		{Input{Deleting: []string{"Service n/s"}}, "ResourceDeletesInProgress", "Service n/s"},
		{Input{Gates: data("ack-4.2-apis", "APIs go.")}, "AdminAckRequired", "APIs go. To acknowledge this, set ack-4.2-apis"},
		{in: Input{Gates: data("ack-4.2-apis", "APIs go."), Acks: data("ack-4.2-apis", "true")}},
		{in: Input{Gates: data("ack-4.20-apis", "APIs go.")}},
		{Input{Gates: data("ack-4.2-apis", ""), Acks: data("ack-4.2-apis", "true")}, "AdminAckConfigMapGateValueError", "ack-4.2-apis"},
		{Input{Gates: data("apis", "APIs go."), Acks: data("apis", "true")}, "AdminAckConfigMapGateNameError", "apis"},
		{Input{Gates: ConfigMap{Missing: true}}, "UnableToAccessAdminGatesConfigMap", GatesName},
		{Input{Acks: ConfigMap{Missing: true}}, "UnableToAccessAdminAcksConfigMap", AcksName},
		{Input{Operators: []*configv1.ClusterOperator{operator("a", "False", "Old")}}, "Old", "operator a"},
		{Input{Operators: []*configv1.ClusterOperator{operator("b", "False", "Old"), operator("a", "False", "")}}, "ClusterOperatorsNotUpgradeable", "no reason\n* Cluster operator b"},
		{Input{Updating: true, Operators: []*configv1.ClusterOperator{operator("a", "False", "Old")}}, "MultipleReasons", "operator a"},
	} {
		tc.in.Version = "4.2.1"
		got := Condition(Blockers(tc.in))
		if (got == nil) != (tc.reason == "") || got != nil && (got.Reason != tc.reason || !strings.Contains(got.Message, tc.mention)) {
			t.Errorf("%+v: got %+v, want the reason %q and a mention of %q", tc.in, got, tc.reason, tc.mention)
		}
	}
}
