package health

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
)

func describe(p *rollout.Problem) string {
	if p == nil {
		return "healthy"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", []string{"waits", "degrades", "fails"}[p.Effect], p.Grace, p.Reason))
}

func TestJudge(t *testing.T) {
	const (
		job, crd, app = "batch/v1, kind: Job", "apiextensions.k8s.io/v1, kind: CustomResourceDefinition", "apps/v1, kind: Deployment"
		deleting      = "deletionTimestamp: '2026-01-01T00:00:00Z'"
		createOnly    = "annotations: {release.openshift.io/create-only: 'true'}"
	)
	status := func(condition, value string) string {
		return fmt.Sprintf("status: {conditions: [{type: %s, status: '%s'}]}", condition, value)
	}
	for name, c := range map[string]struct {
		kind, metadata, fields string
		mode                   order.Mode
		want                   string
	}{
		"a plain object":            {"v1, kind: ConfigMap", "", "", order.Update, "healthy"},
		"being deleted":             {"v1, kind: ConfigMap", deleting, "", order.Update, "fails 10s " + apply.ReasonTerminating},
		"a workload being deleted":  {app, deleting, "", order.Update, "fails 10s " + workload.NotAvailable},
		"a workload rolling out":    {app, "", "", order.Update, "healthy"},
		"a workload given up":       {app, "", status("ReplicaFailure", "True"), order.Update, "fails 0s " + workload.NotProgressing},
		"the same in an install":    {app, "", status("ReplicaFailure", "True"), order.Install, "fails 30s " + workload.NotProgressing},
		"the same, create-only":     {app, createOnly, status("ReplicaFailure", "True"), order.Update, "healthy"},
		"a running Job":             {job, "", "", order.Update, "waits 0s"},
		"the same, reconciling":     {job, "", "", order.Reconcile, "healthy"},
		"a failed create-only Job":  {job, createOnly, status("Failed", "True"), order.Reconcile, "fails 0s " + workload.NotProgressing},
		"an unreadable Job":         {job, "", "status: {active: many}", order.Update, "waits 0s"},
		"a Job that expires":        {job, deleting, "spec: {ttlSecondsAfterFinished: 0}, " + status("Complete", "True"), order.Update, "healthy"},
		"a finished Job is deleted": {job, deleting, status("Complete", "True"), order.Update, "fails 10s " + workload.NotAvailable},
		"an established CRD":        {crd, "", status("Established", "True"), order.Update, "healthy"},
		"a new CRD":                 {crd, "", "", order.Update, "fails 1m0s " + apply.ReasonFailed},
		"a CRD whose name is taken": {crd, "", status("NamesAccepted", "False"), order.Update, "fails 2s " + apply.ReasonInvalid},
	} {
		document := fmt.Sprintf("{apiVersion: %s, metadata: {name: a, %s}, %s}", c.kind, c.metadata, c.fields)
		if got := describe(Judge(testenv.Manifest(t, document), livestate.Summarize(testenv.Object(t, document)), c.mode).Problem); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func operatorStatus(version string, available, degraded configv1.ConditionStatus) configv1.ClusterOperatorStatus {
	return configv1.ClusterOperatorStatus{
		Versions: []configv1.OperandVersion{{Name: "operator", Version: version}},
		Conditions: []configv1.ClusterOperatorStatusCondition{
			{Type: configv1.OperatorAvailable, Status: available}, {Type: configv1.OperatorDegraded, Status: degraded}, {Type: configv1.OperatorProgressing, Status: "False"},
		},
	}
}

var (
	atVersion, behind     = operatorStatus("2", "True", "False"), operatorStatus("1", "True", "False")
	degraded, unavailable = operatorStatus("2", "True", "True"), operatorStatus("2", "False", "False")
)

func TestOperator(t *testing.T) {
	for name, c := range map[string]struct {
		status configv1.ClusterOperatorStatus
		mode   order.Mode
		want   string
	}{
		"at its version":         {atVersion, order.Update, "healthy"},
		"behind":                 {behind, order.Update, "waits 0s " + clusteroperator.Updating},
		"behind, reconciling":    {behind, order.Reconcile, "fails 0s " + clusteroperator.Updating},
		"degraded":               {degraded, order.Update, "degrades 0s " + clusteroperator.Degraded},
		"degraded in an install": {degraded, order.Install, "healthy"},
		"unavailable":            {unavailable, order.Update, "fails 0s " + clusteroperator.NotAvailable},
		"it has said nothing":    {configv1.ClusterOperatorStatus{}, order.Update, "fails 5s " + clusteroperator.NotAvailable},
	} {
		if got := describe(Operator{Name: "a", Versions: atVersion.Versions, Mode: c.mode}.Judge(c.status)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAReportedOperatorGoesByItsWorkloads(t *testing.T) {
	const waits = "waits 0s " + clusteroperator.Updating
	for name, c := range map[string]struct {
		outcome     operatorstatus.Outcome
		wasDone     bool
		want, cause string
	}{
		"rolled out":             {operatorstatus.Outcome{Status: atVersion}, false, "healthy", ""},
		"no version changes":     {operatorstatus.Outcome{Status: atVersion, Pending: "pods"}, false, waits, ""},
		"behind":                 {operatorstatus.Outcome{Status: behind, Pending: "pods"}, false, waits, "pods"},
		"its first pods start":   {operatorstatus.Outcome{Status: unavailable, Pending: "pods"}, false, waits, ""},
		"it breaks once done":    {operatorstatus.Outcome{Status: unavailable, Pending: "pods"}, true, "fails 0s " + clusteroperator.NotAvailable, ""},
		"degraded fails at once": {operatorstatus.Outcome{Status: degraded, Degraded: true}, false, "fails 0s " + clusteroperator.Degraded, ""},
	} {
		problem, cause := Operator{Name: "a", Versions: atVersion.Versions, Mode: order.Update}.JudgeReported(c.outcome, c.wasDone)
		if describe(problem) != c.want || cause != c.cause {
			t.Errorf("%s: got %q with the cause %q", name, describe(problem), cause)
		}
	}
}
