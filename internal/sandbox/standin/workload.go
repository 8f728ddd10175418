package standin

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// reason marks every condition that a stand-in writes.
const reason = "SandboxStandIn"

// syncWorkload makes a workload ready at once, or a Job complete after the delay.
func (s *StandIns) syncWorkload(ctx context.Context, k key) error {
	obj, ok := cached[metav1.Object](s, k.kind, k.name)
	if !ok || s.behavior(Workload(k.kind, obj.GetName())) != Healthy {
		return nil
	}
	apps, namespace, opts := s.kube.AppsV1(), obj.GetNamespace(), metav1.UpdateOptions{FieldManager: fieldManager}
	now := metav1.Now()
	var err error
	switch w := obj.(type) {
	case *appsv1.Deployment:
		if w.Status.ObservedGeneration != w.Generation {
			w = w.DeepCopy()
			w.Status = readyDeployment(w.Generation, *w.Spec.Replicas, now)
			_, err = apps.Deployments(namespace).UpdateStatus(ctx, w, opts)
		}
	case *appsv1.DaemonSet:
		if w.Status.ObservedGeneration != w.Generation {
			w = w.DeepCopy()
			w.Status = appsv1.DaemonSetStatus{
				ObservedGeneration:     w.Generation,
				DesiredNumberScheduled: 1, CurrentNumberScheduled: 1, UpdatedNumberScheduled: 1, NumberReady: 1, NumberAvailable: 1,
			}
			_, err = apps.DaemonSets(namespace).UpdateStatus(ctx, w, opts)
		}
	case *appsv1.StatefulSet:
		if n := *w.Spec.Replicas; w.Status.ObservedGeneration != w.Generation {
			w = w.DeepCopy()
			w.Status = appsv1.StatefulSetStatus{
				ObservedGeneration: w.Generation,
				Replicas:           n, CurrentReplicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n,
			}
			_, err = apps.StatefulSets(namespace).UpdateStatus(ctx, w, opts)
		}
	case *batchv1.Job:
		if len(w.Status.Conditions) == 0 && s.finished(k, string(w.UID)) {
			w = w.DeepCopy()
			w.Status = completeJob(w, now)
			_, err = s.kube.BatchV1().Jobs(namespace).UpdateStatus(ctx, w, opts)
		}
	}
	return err
}

func readyDeployment(generation int64, n int32, now metav1.Time) appsv1.DeploymentStatus {
	condition := func(t appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
		return appsv1.DeploymentCondition{Type: t, Status: corev1.ConditionTrue, Reason: reason, LastUpdateTime: now, LastTransitionTime: now}
	}
	return appsv1.DeploymentStatus{
		ObservedGeneration: generation,
		Replicas:           n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n,
		Conditions: []appsv1.DeploymentCondition{condition(appsv1.DeploymentAvailable), condition(appsv1.DeploymentProgressing)},
	}
}

func completeJob(job *batchv1.Job, now metav1.Time) batchv1.JobStatus {
	condition := func(t batchv1.JobConditionType) batchv1.JobCondition {
		return batchv1.JobCondition{Type: t, Status: corev1.ConditionTrue, Reason: reason, LastProbeTime: now, LastTransitionTime: now}
	}
	status := batchv1.JobStatus{
		StartTime: &job.CreationTimestamp, CompletionTime: &now, Succeeded: 1,
		Conditions: []batchv1.JobCondition{condition(batchv1.JobSuccessCriteriaMet), condition(batchv1.JobComplete)},
	}
	if job.Spec.Completions != nil {
		status.Succeeded = *job.Spec.Completions
	}
	return status
}

// podSpec returns the live pod template of a workload.
func (s *StandIns) podSpec(k key) (corev1.PodSpec, bool) {
	obj, _ := cached[metav1.Object](s, k.kind, k.name)
	switch w := obj.(type) {
	case *appsv1.Deployment:
		return w.Spec.Template.Spec, true
	case *appsv1.DaemonSet:
		return w.Spec.Template.Spec, true
	case *appsv1.StatefulSet:
		return w.Spec.Template.Spec, true
	}
	return corev1.PodSpec{}, false
}
