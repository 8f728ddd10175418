package metrics_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/metrics"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

type condition = configv1.ClusterOperatorStatusCondition

func at(seconds int64) metav1.Time { return metav1.Unix(seconds, 0) }

func operator(name string, conditions ...condition) *configv1.ClusterOperator {
	return &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: configv1.ClusterOperatorStatus{Conditions: conditions}}
}

// gather returns the series of one metric as "label=value ... value", leaving out empty labels.
func gather(t *testing.T, name string, snapshots ...metrics.Snapshot) (lines []string) {
	t.Helper()
	collector, registry := &metrics.Collector{}, prometheus.NewRegistry()
	for _, s := range snapshots {
		collector.Publish(s)
	}
	testenv.Must(t, registry.Register(collector))
	families, err := registry.Gather()
	testenv.Must(t, err)
	for _, family := range families {
		for _, m := range family.Metric {
			var line string
			for _, label := range m.Label {
				if label.GetValue() != "" {
					line += label.GetName() + "=" + label.GetValue() + " "
				}
			}
			if family.GetName() == name {
				lines = append(lines, line+fmt.Sprint(m.GetGauge().GetValue()+m.GetCounter().GetValue()))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func troubledUpdate() metrics.Snapshot {
	database := operator("database", condition{Type: "Available", Status: "True", Reason: "Fine"},
		condition{Type: "Degraded", Status: "False"}, condition{Type: "Degraded", Status: "False"}, condition{Type: "Progressing", Status: "Unknown"})
	database.Status.Versions = []configv1.OperandVersion{
		{Name: "operator", Version: "3"}, {Name: "postgres", Version: "16.4"}, {Name: "agent", Version: "mirror.test/agent@sha256:a"}, {Name: "old", Version: "r.test/old:1"},
	}
	return metrics.Snapshot{
		Release: metrics.ReleaseInfo{Version: "3", Image: "i3", Created: at(5).Time, Images: payload.Images{
			{Name: "db", PullSpec: "r.test/db@sha256:d", Versions: map[string]string{"postgres": "16.4"}},
			{Name: "agent", PullSpec: "r.test/agent@sha256:a", Versions: map[string]string{"agent": "2.0"}},
		}},
		Operators: []*configv1.ClusterOperator{database, operator("silent")},
		Applied:   7, Pending: 3, Errors: 2, Repairs: map[string]int{"ConfigMap": 4},
		Update: progress.Update{Mode: order.Update, Groups: []progress.Group{
			{Stage: 0, Level: "10", Span: progress.Span{Started: at(60).Time, Finished: at(70).Time}},
			{Stage: 0, Level: "10", Span: progress.Span{Started: at(60).Time, Finished: at(65).Time}},
			{Stage: 1, Level: "10", Span: progress.Span{Started: at(70).Time, Finished: at(72).Time}},
			{Stage: 2, Level: "20"},
		}},
		ClusterVersion: &configv1.ClusterVersion{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: at(10)},
			Spec:       configv1.ClusterVersionSpec{Upstream: "https://user:secret@u.test/graph", Channel: "stable", DesiredUpdate: &configv1.Update{Version: "4", Image: "i4"}},
			Status: configv1.ClusterVersionStatus{
				History: []configv1.UpdateHistory{
					{State: "Partial", Version: "3", Image: "i3", StartedTime: at(60)},
					{State: "Completed", Version: "2", Image: "i2", CompletionTime: new(at(50))},
					{State: "Completed", Version: "1", Image: "i1", CompletionTime: new(at(30))},
					{State: "Partial", Version: "0", Image: "i0"},
				},
				Conditions:       []condition{{Type: "Available", Status: "True"}, {Type: "Failing", Status: "True", Reason: "Why", LastTransitionTime: at(70)}},
				AvailableUpdates: []configv1.Release{{}, {}},
				Capabilities: configv1.ClusterVersionCapabilitiesStatus{
					EnabledCapabilities: []configv1.ClusterVersionCapability{"Console"}, KnownCapabilities: []configv1.ClusterVersionCapability{"Build", "Console"},
				},
				ConditionalUpdates: []configv1.ConditionalUpdate{{
					Release: configv1.Release{Version: "5"}, Conditions: []metav1.Condition{{Type: "Recommended", Status: "Unknown", Reason: "EvaluationFailed", LastTransitionTime: at(65)}},
				}},
				ConditionalUpdateRisks: []configv1.ConditionalUpdateRisk{{Name: "R", Conditions: []metav1.Condition{{Type: "Applies", Status: "Unknown", Reason: "EvaluationFailed"}}}},
			},
		},
	}
}

func TestSeries(t *testing.T) {
	update := []metrics.Snapshot{troubledUpdate()}
	missing := []metrics.Snapshot{{Release: metrics.ReleaseInfo{Version: "1", Image: "i1"}}}
	byVersion := troubledUpdate()
	byVersion.ClusterVersion.Spec.DesiredUpdate, byVersion.ClusterVersion.Status = &configv1.Update{Version: "3"}, configv1.ClusterVersionStatus{}
	up, down := condition{Type: "Available", Status: "True"}, condition{Type: "Available", Status: "False"}
	flapping := []metrics.Snapshot{
		{Operators: []*configv1.ClusterOperator{operator("a", up), operator("gone", up)}},
		{Operators: []*configv1.ClusterOperator{operator("a", down), operator("gone", down), operator("new", up)}},
		{Operators: []*configv1.ClusterOperator{operator("a", up, condition{Type: "Degraded", Status: "True"}), operator("new", up)}},
	}
	for _, c := range []struct {
		name      string
		snapshots []metrics.Snapshot
		want      []string
	}{
		{"cluster_version", update, []string{
			"from_version=0 image=i3 type=cluster version=3 10",
			"from_version=1 image=i2 type=completed version=2 50",
			"from_version=2 image=i3 type=current version=3 5",
			"from_version=2 image=i3 type=updating version=3 60",
			"from_version=2 image=i4 type=desired version=4 70",
			"from_version=2 image=i4 type=failure version=4 70",
			"image=i0 type=initial version=0 10",
		}},
		{"cluster_version", []metrics.Snapshot{byVersion}, []string{"image=i3 type=cluster version=3 10", "image=i3 type=current version=3 5", "type=initial 10"}},
		{"cluster_version", missing, []string{"image=i1 type=current version=1 0"}},
		{"cluster_version", nil, nil},
		{"cluster_operator_up", missing, []string{"name=version reason=ClusterVersionNotFound 0"}},
		{"cluster_operator_up", update, []string{"name=database reason=Fine version=3 1", "name=silent reason=NoAvailableCondition 0", "name=version version=2 1"}},
		{"cluster_operator_conditions", update, []string{
			"condition=Available name=database reason=Fine 1", "condition=Available name=version 1",
			"condition=Degraded name=database 0", "condition=Failing name=version reason=Why 1",
		}},
		{"cluster_operator_operand_info", update, []string{
			"image=mirror.test/agent@sha256:a name=database operand=agent version=2.0 1",
			"image=r.test/db@sha256:d name=database operand=postgres version=16.4 1",
			"image=r.test/old:1 name=database operand=old 1",
			"name=database operand=operator version=3 1",
		}},
		{"cluster_operator_condition_transitions", flapping, []string{"condition=Available name=a 2", "condition=Degraded name=a 1"}},
		{"cluster_version_available_updates", update, []string{"channel=stable upstream=https://user:xxxxx@u.test/graph 2"}},
		{"cluster_version_capability", update, []string{"name=Build 0", "name=Console 1"}},
		{"cluster_version_payload", update, []string{"type=applied version=3 7", "type=pending version=3 3"}},
		{"cluster_operator_payload_errors", update, []string{"version=3 2"}},
		{"cluster_version_drift_repairs_total", update, []string{"kind=ConfigMap 4"}},
		{"cluster_version_run_level_duration_seconds", update, []string{"level=10 version=3 12"}},
		{"cluster_version_conditional_update_condition_seconds", update, []string{"condition=Recommended reason=EvaluationFailed status=Unknown version=5 65"}},
		{"cluster_version_risk_conditions", update, []string{"condition=Applies reason=EvaluationFailed risk=R -1"}},
		{"cluster_version_operator_update_retrieval_timestamp_seconds", []metrics.Snapshot{{UpdatesRetrieved: time.Unix(9, 0)}}, []string{"9"}},
	} {
		if got := gather(t, c.name, c.snapshots...); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n%s\nwant:\n%s", c.name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}
