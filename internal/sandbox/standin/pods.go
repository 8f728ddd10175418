package standin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controller"
)

const (
	// nodeName is the spec.nodeName of the stand-in's pods.
	nodeName = "sandbox"
	// ownerLabel marks those pods, with the UID of their workload.
	ownerLabel = "sandbox.cvo.openshift.io/owner"
	// These give the workload's kind and name, and the hash of the template that the pod has.
	kindAnnotation = "sandbox.cvo.openshift.io/kind"
	nameAnnotation = "sandbox.cvo.openshift.io/name"
	hashAnnotation = "sandbox.cvo.openshift.io/template"
	// behaviorAnnotation holds the workload's behavior when the pod was created.
	behaviorAnnotation = "sandbox.cvo.openshift.io/behavior"
)

// ownerOf returns the workload or Job of one of the stand-in's pods.
func ownerOf(pod *corev1.Pod) key {
	return key{pod.Annotations[kindAnnotation], pod.Namespace + "/" + pod.Annotations[nameAnnotation]}
}

// podFor returns a pod with a template, marked as the owner's.
func podFor(kind string, owner metav1.Object, template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: owner.GetNamespace(), GenerateName: owner.GetName() + "-",
		Labels:      map[string]string{ownerLabel: string(owner.GetUID())},
		Annotations: map[string]string{kindAnnotation: kind, nameAnnotation: owner.GetName()},
	}, Spec: *template.Spec.DeepCopy()}
	maps.Copy(pod.Labels, template.Labels)
	maps.Copy(pod.Annotations, template.Annotations)
	pod.Spec.NodeName = nodeName
	switch kind { // A Deployment's pods would belong to a ReplicaSet.
	case kindJob:
		pod.OwnerReferences = append(pod.OwnerReferences, *metav1.NewControllerRef(owner, batchv1.SchemeGroupVersion.WithKind(kind)))
	case kindDaemonSet, kindStatefulSet:
		pod.OwnerReferences = append(pod.OwnerReferences, *metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind(kind)))
	}
	return pod
}

// newPod returns a pod of a workload, named and labelled as its controller would. Only a StatefulSet's has an ordinal.
func newPod(w workload, template *corev1.PodTemplateSpec, ordinal int, behavior Behavior) *corev1.Pod {
	pod, hash := podFor(w.key.kind, w, template), controller.TemplateHash(template)
	pod.Annotations[hashAnnotation], pod.Annotations[behaviorAnnotation] = hash, string(behavior)
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		pod.GenerateName += hash + "-"
		pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = hash
	case *appsv1.DaemonSet:
		pod.Labels[appsv1.ControllerRevisionHashLabelKey] = hash
	case *appsv1.StatefulSet:
		pod.Name = fmt.Sprintf("%s-%d", o.Name, ordinal)
		pod.Labels[appsv1.ControllerRevisionHashLabelKey] = controller.Revision(o.Name, hash)
		pod.Labels[appsv1.StatefulSetPodNameLabel], pod.Labels[appsv1.PodIndexLabel] = pod.Name, fmt.Sprint(ordinal)
		for _, claim := range o.Spec.VolumeClaimTemplates {
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + pod.Name},
			}})
		}
	}
	return pod
}

// admit returns the error with which an API server refuses a pod whose service account is missing.
func (s *StandIns) admit(ctx context.Context, namespace string, spec corev1.PodSpec) error {
	name := controller.Account(spec)
	if _, ok := cached[*corev1.ServiceAccount](s, kindServiceAccount, namespace+"/"+name); ok || name == controller.DefaultAccount {
		return nil
	}
	// It may be too new for the informer. Only the server's word that there is none refuses the pod.
	if _, err := s.kube.CoreV1().ServiceAccounts(namespace).Get(ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
		return fmt.Errorf("pods are forbidden: %w", err)
	}
	return nil
}

func (s *StandIns) createPod(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	if err := s.admit(ctx, pod.Namespace, pod.Spec); err != nil {
		return nil, err
	}
	return s.kube.CoreV1().Pods(pod.Namespace).Create(ctx, pod, metav1.CreateOptions{FieldManager: fieldManager})
}

func (s *StandIns) writePodStatus(ctx context.Context, pod *corev1.Pod, status corev1.PodStatus) (*corev1.Pod, error) {
	pod = pod.DeepCopy()
	status.QOSClass = pod.Status.QOSClass
	pod.Status = status
	return s.kube.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{FieldManager: fieldManager})
}

func (s *StandIns) deletePod(ctx context.Context, pod *corev1.Pod) error {
	err := s.kube.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID)),
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// podsOf returns the pods of the workload or Job with a UID, oldest first. It removes those that
// someone has deleted, and those of an earlier object of that name. It reads them from the server,
// so as to see its own writes, but only if some are expected or the informer has one.
func (s *StandIns) podsOf(ctx context.Context, k key, uid types.UID, expected bool) ([]*corev1.Pod, error) {
	if !expected && !slices.ContainsFunc(s.informers[kindPod].GetStore().List(), func(obj any) bool { return ownerOf(obj.(*corev1.Pod)) == k }) {
		return nil, nil
	}
	namespace, _, err := cache.SplitMetaNamespaceKey(k.name)
	if err != nil {
		return nil, err
	}
	list, err := s.kube.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: ownerLabel})
	if err != nil {
		return nil, err
	}
	var pods []*corev1.Pod
	for _, pod := range list.Items {
		switch {
		case ownerOf(&pod) != k:
		case pod.DeletionTimestamp == nil && pod.Labels[ownerLabel] == string(uid):
			pods = append(pods, &pod)
		default:
			if err := s.deletePod(ctx, &pod); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return pods, nil
}
