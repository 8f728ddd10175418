package standin

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// syncJob ends a Job after the delay, and deletes it when its time to live is over.
func (s *StandIns) syncJob(ctx context.Context, k key) error {
	job, ok := cached[*batchv1.Job](s, k.kind, k.name)
	if !ok || job.DeletionTimestamp != nil {
		if _, err := s.podsOf(ctx, k, "", false); err != nil || !ok {
			return err
		}
		return s.endForegroundDeletion(ctx, job)
	}
	pods, err := s.podsOf(ctx, k, job.UID, false)
	if err != nil {
		return err
	}
	if end := trueCondition(job, batchv1.JobComplete, batchv1.JobFailed); end != nil {
		return s.expire(ctx, k, job, end.LastTransitionTime.Time)
	}
	behavior, err := s.latestBehavior(ctx, Workload(k.kind, job.Name))
	if err != nil || behavior != Healthy && behavior != Fail {
		return err
	}

	job, now := job.DeepCopy(), metav1.Now()
	switch suspend := ptr.Deref(job.Spec.Suspend, false); {
	case suspend != (trueCondition(job, batchv1.JobSuspended) != nil):
		job.Status.Conditions = []batchv1.JobCondition{suspension(suspend, now)}
	case suspend, ptr.Deref(job.Spec.Parallelism, 1) == 0:
		return nil
	default:
		if err := s.admit(ctx, job.Namespace, job.Spec.Template.Spec); err != nil || !s.finished(k, string(job.UID)) {
			return err
		}
		if behavior == Healthy {
			succeed(job, now)
			break
		}
		// Under OnFailure, the controller deletes the pod when it gives up.
		if len(pods) == 0 && job.Spec.Template.Spec.RestartPolicy == corev1.RestartPolicyNever {
			if err := s.createFailedPod(ctx, job, now); err != nil {
				return err
			}
		}
		fail(job, now)
	}
	_, err = s.kube.BatchV1().Jobs(job.Namespace).UpdateStatus(ctx, job, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}

// expire acts as the TTL controller: it goes by the Job as it is now, whether it succeeded or failed.
// Like that controller, it keeps a Job whose status does not say when it finished.
func (s *StandIns) expire(ctx context.Context, k key, job *batchv1.Job, finished time.Time) error {
	if job.Spec.TTLSecondsAfterFinished == nil || finished.IsZero() {
		return nil
	}
	if left := time.Until(finished.Add(time.Duration(*job.Spec.TTLSecondsAfterFinished) * time.Second)); left > 0 {
		s.recheck(k, left)
		return nil
	}
	return s.kube.BatchV1().Jobs(job.Namespace).Delete(ctx, job.Name, metav1.DeleteOptions{
		PropagationPolicy: new(metav1.DeletePropagationForeground),
		Preconditions:     &metav1.Preconditions{UID: &job.UID, ResourceVersion: &job.ResourceVersion},
	})
}

// endForegroundDeletion does the garbage collector's part for a deleted Job whose pods are gone.
func (s *StandIns) endForegroundDeletion(ctx context.Context, job *batchv1.Job) error {
	i := slices.Index(job.Finalizers, metav1.FinalizerDeleteDependents)
	if i < 0 {
		return nil
	}
	job = job.DeepCopy()
	job.Finalizers = slices.Delete(job.Finalizers, i, i+1)
	_, err := s.kube.BatchV1().Jobs(job.Namespace).Update(ctx, job, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}

func (s *StandIns) createFailedPod(ctx context.Context, job *batchv1.Job, now metav1.Time) error {
	pod, err := s.createPod(ctx, podFor(kindJob, job, &job.Spec.Template))
	if err == nil {
		_, err = s.writePodStatus(ctx, pod, failedPod(pod, job.CreationTimestamp, now))
	}
	return err
}

// trueCondition returns the Job's first condition that is true and has one of the types, or nil.
func trueCondition(job *batchv1.Job, types ...batchv1.JobConditionType) *batchv1.JobCondition {
	for _, c := range job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && slices.Contains(types, c.Type) {
			return &c
		}
	}
	return nil
}

func suspension(suspended bool, now metav1.Time) batchv1.JobCondition {
	c := batchv1.JobCondition{Type: batchv1.JobSuspended, Status: corev1.ConditionFalse, Reason: "JobResumed", LastProbeTime: now, LastTransitionTime: now}
	if suspended {
		c.Status, c.Reason = corev1.ConditionTrue, "JobSuspended"
	}
	return c
}

func succeed(job *batchv1.Job, now metav1.Time) {
	job.Status.CompletionTime, job.Status.Succeeded = &now, ptr.Deref(job.Spec.Completions, 1)
	finish(job, now, batchv1.JobReasonCompletionsReached, "", batchv1.JobSuccessCriteriaMet, batchv1.JobComplete)
}

func fail(job *batchv1.Job, now metav1.Time) {
	job.Status.Failed = 1
	finish(job, now, batchv1.JobReasonBackoffLimitExceeded, "The stand-in was told to fail every attempt", batchv1.JobFailureTarget, batchv1.JobFailed)
}

func finish(job *batchv1.Job, now metav1.Time, reason, message string, types ...batchv1.JobConditionType) {
	if job.Status.StartTime == nil {
		job.Status.StartTime = &job.CreationTimestamp
	}
	job.Status.Active = 0
	for _, t := range types {
		job.Status.Conditions = append(job.Status.Conditions, batchv1.JobCondition{
			Type: t, Status: corev1.ConditionTrue, Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now,
		})
	}
}
