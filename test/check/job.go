package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// Outcome is how a run of a Job ended.
type Outcome string

// The outcomes, as they read in a sentence.
const (
	Unfinished Outcome = "not finished"
	Succeeded  Outcome = "succeeded"
	Failed     Outcome = "failed"
)

// Run is one life of a Job.
type Run struct {
	Created controlplane.Request
	Outcome Outcome
	// Dismissed is set if an administrator deleted it, which asks for another run.
	Dismissed bool
}

// Runs returns the runs of a Job that began within the log.
func (u Update) Runs(id release.ID) []Run {
	var runs []Run
	for _, r := range u.changes()[u.address(id)] {
		if created(r) {
			runs = append(runs, Run{Created: r, Outcome: Unfinished})
		}
		if len(runs) == 0 {
			continue
		}
		run := &runs[len(runs)-1]
		run.Dismissed = run.Dismissed || deleted(r) && r.User == controlplane.Admin
		var job batchv1.Job
		if r.Subresource == "status" && json.Unmarshal(r.Reply, &job) == nil {
			run.Outcome = outcomeOf(job)
		}
	}
	return runs
}

func outcomeOf(job batchv1.Job) Outcome {
	if job.Status.CompletionTime != nil {
		return Succeeded
	}
	for _, c := range job.Status.Conditions {
		if c.Type == batchv1.JobFailed && c.Status == corev1.ConditionTrue {
			return Failed
		}
	}
	return Unfinished
}

// Reruns returns an error for each Job of the target that was run again although no administrator
// had deleted it. That it expired is no such request, whether it had failed or succeeded. A Job that
// is to be passed over may not run at all.
func (u Update) Reruns() error {
	var errs []error
	for _, o := range u.To.Objects {
		if o.Kind != "Job" || o.Delete {
			continue
		}
		runs := u.Runs(o.ID)
		if len(runs) > 0 && u.passedOver(o) {
			errs = append(errs, fmt.Errorf("%s was run although it was not due: %s", o.ID, runs[0].Created))
		}
		for i := 1; i < len(runs); i++ {
			if before := runs[i-1]; !before.Dismissed {
				errs = append(errs, fmt.Errorf("%s had %s, and was run again unasked, %d times in all: %s", o.ID, before.Outcome, len(runs), runs[i].Created))
				break
			}
		}
	}
	return errors.Join(errs...)
}

// occasions returns the words of a Job's annotation that says when it runs. It is nil without one.
func occasions(o release.Object) []string {
	var job batchv1.Job
	if o.Kind != "Job" || o.Into(&job) != nil || job.Annotations[names.RunAnnotation] == "" {
		return nil
	}
	return strings.Split(strings.NewReplacer(" ", "", "always", "install,update").Replace(job.Annotations[names.RunAnnotation]), ",")
}

// due reports whether the update is to run a Job of the target.
func (u Update) due(o release.Object) bool {
	when := occasions(o)
	switch {
	case when == nil:
		return u.Changed(o)
	case slices.ContainsFunc(u.From.Objects, func(old release.Object) bool { return old.Component == o.Component }):
		return slices.Contains(when, "update")
	}
	hasWorkload := slices.ContainsFunc(u.To.Objects, func(other release.Object) bool { return other.Component == o.Component && other.Group == "apps" })
	return slices.Contains(when, "install") || !hasWorkload && slices.Contains(when, "update")
}

// passedOver reports whether a Job is neither run nor awaited in the update.
func (u Update) passedOver(o release.Object) bool {
	return occasions(o) != nil && !u.due(o)
}

// jobSucceeded checks a Job's last run. A Job with a time to live need not exist once it has succeeded.
func (m moment) jobSucceeded(o release.Object) error {
	switch runs := m.Runs(o.ID); {
	case m.passedOver(o):
		return nil
	case len(runs) == 0 && occasions(o) != nil:
		return errors.New("had not been run")
	case len(runs) > 0 && runs[len(runs)-1].Outcome != Succeeded:
		return fmt.Errorf("had %s", runs[len(runs)-1].Outcome)
	case len(runs) == 0 && !o.CreateOnly && m.Changed(o) && len(m.changes[m.address(o.ID)]) == 0:
		return errors.New("had not been run")
	}
	var job batchv1.Job
	if o.Into(&job) == nil && job.Spec.TTLSecondsAfterFinished != nil {
		return nil
	}
	return m.existed(o)
}
