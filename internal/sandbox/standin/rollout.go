package standin

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controller"
)

// rollout is what the stand-in remembers of a workload. It belongs to the worker that syncs the workload.
type rollout struct {
	uid types.UID
	// template is the last one to have been rolled out, if any was.
	template *corev1.PodTemplateSpec
	// refused is set while the workload's pods cannot be created.
	refused bool
	// hasPods is set once the workload has had Pod objects. It then keeps them.
	hasPods bool
}

func (s *StandIns) rolloutOf(w workload) *rollout {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.rollouts[w.key]; r == nil || r.uid != w.GetUID() {
		s.rollouts[w.key] = &rollout{uid: w.GetUID()}
	}
	return s.rollouts[w.key]
}

// syncWorkload rolls a Deployment, DaemonSet or StatefulSet out. Where nothing stands in the way,
// that is one write to its status. Otherwise it gets Pod objects, which are replaced one by one.
func (s *StandIns) syncWorkload(ctx context.Context, k key) error {
	w, ok := s.workload(k)
	if !ok {
		_, err := s.podsOf(ctx, k, "", false)
		return err
	}
	behavior := s.behavior(Workload(k.kind, w.GetName()))
	if !behavior.runsWorkload() {
		return nil
	}
	r := s.rolloutOf(w)
	pods, err := s.podsOf(ctx, k, r.uid, r.hasPods)
	if err != nil {
		return err
	}
	if r.hasPods = r.hasPods || len(pods) > 0; r.hasPods {
		return s.rollPods(ctx, w, r, behavior, pods)
	}
	if w.observed && !r.refused {
		if w.updated > 0 {
			r.template = w.template
		}
		return nil
	}

	if behavior, err = s.latestBehavior(ctx, Workload(k.kind, w.GetName())); err != nil || !behavior.runsWorkload() {
		return err
	}
	changed := !equality.Semantic.DeepEqual(r.template, w.template)
	startsPods := changed || w.replicas > w.present
	var refused error
	if startsPods {
		refused = s.admit(ctx, w.GetNamespace(), w.template.Spec)
	}
	if r.refused = refused != nil; r.refused || w.paused && changed {
		stay := slices.Repeat([]controller.Pod{{Current: !changed, Ready: true, Available: true}}, int(w.present))
		return errors.Join(refused, s.writeStatus(ctx, w, stay, refused))
	}
	if startsPods && (behavior != Healthy || w.minReadySeconds > 0 || w.keepsOldPods && changed && w.present > 0) {
		r.hasPods = true
		if pods, err = s.createRunningPods(ctx, w, r.template); err != nil {
			return err
		}
		return s.rollPods(ctx, w, r, behavior, pods)
	}
	r.template = w.template
	return s.writeStatus(ctx, w, slices.Repeat([]controller.Pod{{Current: true, Ready: true, Available: true}}, int(w.replicas)), nil)
}

// createRunningPods creates the pods that so far were only counted in the workload's status.
func (s *StandIns) createRunningPods(ctx context.Context, w workload, template *corev1.PodTemplateSpec) (pods []*corev1.Pod, err error) {
	for ordinal := 0; template != nil && ordinal < int(w.present); ordinal++ {
		pod, err := s.createPod(ctx, newPod(w, template, ordinal, Healthy))
		if err != nil {
			return nil, err
		}
		if pod, err = s.writePodStatus(ctx, pod, runningSince(pod, w.GetCreationTimestamp())); err != nil {
			return nil, err
		}
		pods = append(pods, pod)
	}
	return pods, nil
}

// rollPods takes one step of a rollout. The changes to the pods bring the next.
func (s *StandIns) rollPods(ctx context.Context, w workload, r *rollout, behavior Behavior, pods []*corev1.Pod) (err error) {
	for i := range pods {
		if pods[i], err = s.runPod(ctx, w.key, pods[i], behavior); err != nil {
			return err
		}
	}
	states := s.states(w, pods)
	start, stop := r.next(w, pods, states, behavior)
	for _, i := range stop {
		if err := s.deletePod(ctx, pods[i]); err != nil {
			return err
		}
		states[i].Stopping = true
	}
	var refused error
	for _, pod := range start {
		if _, refused = s.createPod(ctx, pod); refused != nil {
			break
		}
		states = append(states, s.states(w, []*corev1.Pod{pod})...)
	}
	return errors.Join(refused, s.writeStatus(ctx, w, states, refused))
}

// next returns the pods to create, and the indexes of those to delete.
func (r *rollout) next(w workload, pods []*corev1.Pod, states []controller.Pod, behavior Behavior) (start []*corev1.Pod, stop []int) {
	var more int
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		if !w.paused || equality.Semantic.DeepEqual(r.template, w.template) {
			r.template = w.template
			more, stop = controller.NextOfDeployment(o.Spec, states)
		}
	case *appsv1.DaemonSet:
		more, stop = controller.NextOfDaemonSet(o.Spec, states)
	case *appsv1.StatefulSet:
		return r.nextOfStatefulSet(w, o, pods, states, behavior)
	}
	for range more {
		start = append(start, newPod(w, w.template, 0, behavior))
	}
	return start, stop
}

func (r *rollout) nextOfStatefulSet(w workload, set *appsv1.StatefulSet, pods []*corev1.Pod, states []controller.Pod, behavior Behavior) (start []*corev1.Pod, stop []int) {
	if r.template == nil || w.observed && set.Status.CurrentRevision == set.Status.UpdateRevision {
		r.template = w.template
	}
	byOrdinal, index := map[int]controller.Pod{}, map[int]int{}
	for i, pod := range pods {
		ordinal, _ := strconv.Atoi(strings.TrimPrefix(pod.Name, set.Name+"-")) // newPod has named it.
		byOrdinal[ordinal], index[ordinal] = states[i], i
	}
	starts, stops := controller.NextOfStatefulSet(set.Spec, byOrdinal)
	for _, ordinal := range starts {
		template := w.template
		if ordinal < controller.Partition(set.Spec) {
			template = r.template
		}
		start = append(start, newPod(w, template, ordinal, behavior))
	}
	for _, ordinal := range stops {
		stop = append(stop, index[ordinal])
	}
	return start, stop
}

// states describes pods for the controllers, and queues the workload for when one turns available.
func (s *StandIns) states(w workload, pods []*corev1.Pod) []controller.Pod {
	hash, states := controller.TemplateHash(w.template), make([]controller.Pod, len(pods))
	for i, pod := range pods {
		states[i].Current = pod.Annotations[hashAnnotation] == hash
		for _, c := range pod.Status.Conditions {
			if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
				available, after := controller.Availability(c.LastTransitionTime.Time, w.minReadySeconds, time.Now())
				states[i].Ready, states[i].Available = true, available
				s.recheck(w.key, after)
			}
		}
	}
	return states
}
