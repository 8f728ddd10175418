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
	behaviorsNamespace = metav1.NamespaceDefault
	behaviorsName      = "sandbox-stand-ins"
)

// Behavior says how the stand-in for one operator or workload acts.
type Behavior string

// The behaviors of an operator. A workload with any but Healthy is left alone.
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
	_, err = client.CoreV1().ConfigMaps(behaviorsNamespace).Patch(ctx, behaviorsName, types.MergePatchType, patch, metav1.PatchOptions{})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("this cluster is not a sandbox: it has no ConfigMap %s/%s", behaviorsNamespace, behaviorsName)
	}
	return err
}

func createBehaviors(ctx context.Context, client kubernetes.Interface) error {
	_, err := client.CoreV1().ConfigMaps(behaviorsNamespace).Create(ctx,
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: behaviorsName}}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

func (s *StandIns) behavior(name string) Behavior {
	if cm, ok := cached[*corev1.ConfigMap](s, kindConfigMap, behaviorsNamespace+"/"+behaviorsName); ok {
		return Behavior(cm.Data[name])
	}
	return Healthy
}
