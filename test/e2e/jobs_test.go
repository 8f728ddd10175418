package e2e

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// endJob waits for a Job that has not ended, and ends it as its controller would. If its TTL is
// zero it is then deleted at once, as the TTL controller would.
func (w *world) endJob(t *testing.T, job doc, succeeds bool) {
	t.Helper()
	w.await(t, job, ".status", "{}")
	const now = `"2026-01-01T00:00:00Z"`
	ending := fmt.Sprintf(`failed: 1, conditions: [{type: FailureTarget, %s}, {type: Failed, %[1]s}]`, `status: "True", reason: BackoffLimitExceeded`)
	if succeeds {
		ending = `succeeded: 1, completionTime: ` + now + `, conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]`
	}
	expires := w.field(t, job, ".spec.ttlSecondsAfterFinished") == "0"
	w.patch(t, job, "{status: {startTime: "+now+", "+ending+"}}", "status")
	if expires {
		w.remove(t, job)
	}
}

// expire waits until a Job's TTL is zero, and deletes it unless the sandbox has.
func (w *world) expire(t *testing.T, job doc) {
	t.Helper()
	testenv.Eventually(t, func() error {
		if w.field(t, job, ".kind") == gone {
			return nil
		}
		return w.is(t, job, ".spec.ttlSecondsAfterFinished", "0")
	})
	w.removeIfPresent(t, job)
}

// ran checks how often a Job has been created since a mark, and that this stays so.
func (w *world) ran(t *testing.T, since controlplane.Mark, job doc, want int) {
	t.Helper()
	testenv.Consistently(t, 500*time.Millisecond, func() error {
		if runs := w.writesTo(t, since, job.parse(t).GetName()).Where(func(r controlplane.Request) bool { return r.Code == 201 }); len(runs) != want {
			return fmt.Errorf("want %d runs, got:\n%s", want, runs)
		}
		return nil
	})
}

func TestJobs(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	const pod = "containers: [{name: a, image: one}]"
	expiring := jobDoc("once", "backoffLimit: 0, ttlSecondsAfterFinished: 0,", pod)
	createOnly := doc(strings.Replace(string(expiring), "{name: once}", "{name: once, annotations: {release.openshift.io/create-only: 'true'}}", 1))
	start := func(t *testing.T) controlplane.Mark {
		w.Behave(t, standin.Workload("Job", "once"), standin.Manual)
		w.resume(t, sandbox.OperatorOptions{})
		return w.Plane.Mark()
	}

	for name, job := range map[string]doc{"with a TTL": expiring, "that is create-only": createOnly, "that is given a TTL by admission": jobDoc("once", "backoffLimit: 0,", pod)} {
		w.scenario(t, "a failed Job "+name+" holds the update until it is deleted", func(t *testing.T) {
			r, mark := w.variant(t, "1.1.0", map[string][]doc{"40_job": {job}}), start(t)
			w.Force(t, r.Image)
			begin := func() {
				if w.await(t, job, ".status", "{}"); !strings.Contains(string(job), "ttl") {
					w.patch(t, job, "{spec: {ttlSecondsAfterFinished: 0}}")
					w.await(t, job, ".spec.ttlSecondsAfterFinished", strconv.Itoa(1<<31-1))
				}
			}
			begin()
			w.endJob(t, job, false)
			w.Condition(t, failing, yes, `job "sample-platform/once"`, "BackoffLimitExceeded", "delete it to run it again")
			testenv.Must(t, w.KillOperator(t.Context()))
			w.Start(t, sandbox.OperatorOptions{Release: r})
			w.Leading(t)
			w.incomplete(t, r)
			w.ran(t, mark, job, 1)

			w.remove(t, job)
			begin()
			w.endJob(t, job, true)
			w.expire(t, job)
			testenv.Must(t, w.KillOperator(t.Context()))
			w.Start(t, sandbox.OperatorOptions{Release: r})
			w.Complete(t, r)
			w.repairs(t)
			w.ran(t, mark, job, 2)
		})
	}

	w.scenario(t, "each later release gives a failed Job one more run", func(t *testing.T) {
		mark := start(t)
		for i, setting := range []string{"wrong", "still wrong", "right"} {
			r := w.variant(t, "1.1.0", map[string][]doc{"40_job": {configMapDoc("input", "", "setting: "+setting), expiring}})
			if i > 0 {
				testenv.Eventually(t, func() error { // The plan reads the inventory, which is saved a moment late.
					if text := planText(t, w.planned(t, r.Image, "--force")); lacking(text, `replace job "sample-platform/once" (runs)`) != "" {
						return fmt.Errorf("the plan does not run the Job:\n%s", text)
					}
					return nil
				})
			}
			w.Force(t, r.Image)
			if w.endJob(t, expiring, setting == "right"); setting == "right" {
				w.Complete(t, r)
			} else {
				w.Condition(t, failing, yes, "delete it to run it again")
			}
			w.ran(t, mark, expiring, i+1)
		}
	})

	w.scenario(t, "a Job runs where a policy limits TTLs", func(t *testing.T) {
		const kind = "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: ttl}, kind: ValidatingAdmissionPolicy"
		w.create(t, "someone", kind+`, spec: {validations: [{expression: "object.spec.ttlSecondsAfterFinished <= 3600"}],
  matchConditions: [{name: once, expression: "object.metadata.name == 'once'"}],
  matchConstraints: {resourceRules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs]}]}}}`)
		w.create(t, "someone", kind+"Binding, spec: {policyName: ttl, validationActions: [Deny]}}")
		client, tooLong := w.locate(t, jobDoc("once", "ttlSecondsAfterFinished: 9999,", pod))
		testenv.Eventually(t, func() error {
			if _, err := client.Create(t.Context(), tooLong, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err == nil {
				return errors.New("the policy is not in force yet")
			}
			return nil
		})
		job := jobDoc("once", "ttlSecondsAfterFinished: 300,", pod)
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_job": {job}}))
		w.expect(t, job, ".status.succeeded", "1")
	})

	w.scenario(t, "a changed Job is replaced under a full quota", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		quota := doc("{apiVersion: v1, kind: ResourceQuota, metadata: {name: jobs}, spec: {hard: {count/jobs.batch: '1'}}, status: {hard: {count/jobs.batch: '1'}, used: {count/jobs.batch: '1'}}}")
		w.create(t, "someone", quota)
		job := doc("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate-schema}}")
		w.Force(t, w.Releases[1].Image)
		w.await(t, job, ".kind", gone)
		w.patch(t, quota, "{status: {used: {count/jobs.batch: '0'}}}", "status") // As the quota controller would.
		w.Complete(t, w.Releases[1])
	})
}

func TestAnInstallAwaitsItsJobs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	job := doc("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate-schema}}")
	w.Behave(t, standin.Workload("Job", "migrate-schema"), standin.Manual)
	w.Start(t, sandbox.OperatorOptions{})
	w.await(t, dashboard, ".kind", "ConfigMap") // It comes after the Job, which may need it.
	w.Condition(t, progressing, yes, `waiting on job "sample-platform/migrate-schema"`)
	w.endJob(t, job, false)
	w.Condition(t, failing, yes, "delete it to run it again")
	w.incomplete(t, w.Releases[0])
	w.remove(t, job)
	w.endJob(t, job, true)
	w.Complete(t, w.Releases[0])
}
