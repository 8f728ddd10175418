package standin

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
)

// The ConfigMap that holds behaviors, so that any client of the sandbox can change them.
const (
	BehaviorsNamespace = metav1.NamespaceDefault
	BehaviorsName      = "sandbox-stand-ins"
)

// Behavior says how the stand-in for one operator or workload acts.
type Behavior string

// The behaviors of an operator. A workload or Job with any of them but Healthy is left alone.
const (
	// Healthy reports the new versions after the delay.
	Healthy Behavior = ""
	// Stall keeps reporting the old versions.
	Stall Behavior = "stall"
	// Degrade reports Degraded=True.
	Degrade Behavior = "degrade"
	// Unavailable reports Available=False.
	Unavailable Behavior = "unavailable"
	// Manual leaves the status for someone else to write.
	Manual Behavior = "manual"
)

// The behaviors of workloads and Jobs. Crash and NeverReady befall the pods that are created from
// then on, and those pods recover when the behavior is Healthy again.
const (
	// Crash has a workload's pods turn ready, exit within two seconds, and restart after a growing pause.
	Crash Behavior = "crash"
	// NeverReady has a workload's pods fail their readiness probe or, if they have none, never start.
	NeverReady Behavior = "never-ready"
	// Fail has a Job fail after the delay.
	Fail Behavior = "fail"
)

// runsWorkload reports whether the stand-in writes the status of a workload with this behavior.
func (b Behavior) runsWorkload() bool { return b == Healthy || b == Crash || b == NeverReady }

// StallOperand reports every new version but that of one operand.
func StallOperand(operand string) Behavior { return Stall + ":" + Behavior(operand) }

func (b Behavior) stalls(operand string) bool { return b == Stall || b == StallOperand(operand) }

// Workload returns the name by which SetBehavior knows a Deployment, DaemonSet, StatefulSet or Job.
func Workload(kind, name string) string { return strings.ToLower(kind) + "." + name }

// SetBehavior sets the behavior of the ClusterOperator or Workload called name, which need not exist yet.
func SetBehavior(ctx context.Context, client kubernetes.Interface, name string, behavior Behavior) error {
	patch, err := json.Marshal(map[string]map[string]Behavior{"data": {name: behavior}})
	if err != nil {
		return err
	}
	_, err = client.CoreV1().ConfigMaps(BehaviorsNamespace).Patch(ctx, BehaviorsName, types.MergePatchType, patch, metav1.PatchOptions{})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("this cluster is not a sandbox: it has no ConfigMap %s/%s", BehaviorsNamespace, BehaviorsName)
	}
	return err
}

func createBehaviors(ctx context.Context, client kubernetes.Interface) error {
	_, err := client.CoreV1().ConfigMaps(BehaviorsNamespace).Create(ctx,
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: BehaviorsName}}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// latestBehavior reads a behavior from the server. A decision that cannot be taken back uses it, so
// that a behavior always counts for what is created after it was set.
func (s *StandIns) latestBehavior(ctx context.Context, name string) (Behavior, error) {
	cm, err := s.kube.CoreV1().ConfigMaps(BehaviorsNamespace).Get(ctx, BehaviorsName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Healthy, nil
	} else if err != nil {
		return Healthy, err
	}
	return Behavior(cm.Data[name]), nil
}

func (s *StandIns) behavior(name string) Behavior {
	if cm, ok := cached[*corev1.ConfigMap](s, kindConfigMap, BehaviorsNamespace+"/"+BehaviorsName); ok {
		return Behavior(cm.Data[name])
	}
	return Healthy
}
