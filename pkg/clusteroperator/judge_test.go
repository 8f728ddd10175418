package clusteroperator_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func versions(pairs string) (list []configv1.OperandVersion) {
	for _, pair := range strings.Fields(pairs) {
		name, version, _ := strings.Cut(pair, "=")
		list = append(list, configv1.OperandVersion{Name: name, Version: version})
	}
	return list
}

func TestJudge(t *testing.T) {
	const healthy = "Available=True Degraded=False"
	for _, c := range []struct{ wanted, reported, conditions, reason, behind string }{
		{"operator=2 db=9", "db=9 extra=1 operator=2", healthy + " Progressing=True", "", "[]"},
		{"", "operator=2", healthy, clusteroperator.NoVersions, "[]"},
		{"operator=2", "", "", clusteroperator.NotAvailable, "[{operator  2}]"},
		{"operator=2", "operator=2", "Available=Unknown Degraded=True", clusteroperator.NotAvailable, "[]"},
		{"operator=2", "operator=2", "Available=True", clusteroperator.Degraded, "[]"},
		{"operator=2", "operator=2", healthy + " Degraded=True", clusteroperator.Degraded, "[]"},
		{"operator=2 db=9", "operator=2 db=8", healthy, clusteroperator.Updating, "[{db 8 9}]"},
		{"operator=2", "operator=2 operator=1", healthy, clusteroperator.Updating, "[{operator 1 2}]"},
	} {
		status := configv1.ClusterOperatorStatus{Versions: versions(c.reported)}
		for _, pair := range versions(c.conditions) {
			status.Conditions = append(status.Conditions, configv1.ClusterOperatorStatusCondition{Type: configv1.ClusterStatusConditionType(pair.Name), Status: configv1.ConditionStatus(pair.Version)})
		}
		got := clusteroperator.Judge("a", versions(c.wanted), status)
		if got.Reason != c.reason || fmt.Sprint(got.Behind) != c.behind || got.Silent != (c.conditions == "") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func ExampleOperand_Describe() {
	images := payload.Images{{Name: "db", PullSpec: "example.com/db@sha256:b", Versions: map[string]string{"db": "9.0.0"}}}
	fmt.Println(clusteroperator.Operand{Name: "db", Reported: "example.com/db@sha256:a", Wanted: "example.com/db@sha256:b"}.Describe(images))
	fmt.Println(clusteroperator.Operand{Name: "two\nlines", Wanted: "2"}.Describe())
	// Output:
	// db is at example.com/db@sha256:a, wants 9.0.0 (example.com/db@sha256:b)
	// two lines is not reported, wants 2
}

func ExampleAggregate() {
	for _, finding := range clusteroperator.Aggregate([]clusteroperator.Verdict{
		{Name: "dns", Reason: clusteroperator.Degraded, Cause: "no pods"},
		{Name: "console"},
		{Name: "auth", Reason: clusteroperator.Degraded},
		{Name: "etcd", Reason: clusteroperator.NotAvailable, Cause: "no quorum"},
	}) {
		fmt.Printf("%s: %s\n", finding.Reason, finding.Message)
	}
	// Output:
	// ClusterOperatorNotAvailable: Cluster operator etcd is not available: no quorum
	// ClusterOperatorsDegraded: Cluster operators auth, dns are degraded
	// * dns: no pods
}
