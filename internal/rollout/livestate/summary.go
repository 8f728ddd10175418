package livestate

import (
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// Summary is all that is kept of a live object. A change to any other field runs no step.
type Summary struct {
	UID types.UID
	ownership.State
	// Terminating describes its deletion, while that is under way.
	Terminating string

	// Ruled is what its health rules make of its status, if it has any.
	Ruled *healthrule.Verdict

	// At most one of these is set, by kind.
	Health   *workload.Health
	CRD      *CRD
	Operator *Operator
}

// Job returns a Job's state, which is zero for any other object and for an absent one.
func (s *Summary) Job() workload.JobState {
	if s == nil || s.Health == nil || s.Health.Job == nil {
		return workload.JobState{}
	}
	return *s.Health.Job
}

// CRD is the status of a CustomResourceDefinition.
type CRD struct {
	Established bool
	// Trouble says why the server will not establish it.
	Trouble        string
	StoredVersions []string
}

// Operator is a ClusterOperator with only its name, conditions and versions. A reported one has its
// whole status.
type Operator struct {
	configv1.ClusterOperator
	// Blank is set if it has no status at all.
	Blank bool
}

// Summarize reduces a live object.
func Summarize(object *unstructured.Unstructured) *Summary {
	summary := summarizeMetadata(object)
	summary.State, summary.Health = ownership.Inspect(object), workload.Judge(object)
	if rules, found, _ := unstructured.NestedString(object.Object, "metadata", "annotations", names.HealthAnnotation); found {
		summary.Ruled = new(healthrule.Judge(rules, object))
	}
	switch object.GroupVersionKind().GroupKind() {
	case kinds.CRD:
		summary.CRD = crdStatus(object)
	case kinds.ClusterOperator:
		summary.Operator = operatorStatus(object)
	}
	return summary
}

func summarizeMetadata(object *unstructured.Unstructured) *Summary {
	summary := &Summary{UID: object.GetUID()}
	if object.GetDeletionTimestamp() != nil {
		summary.Terminating = workload.Deletion(object)
	}
	return summary
}

func crdStatus(object *unstructured.Unstructured) *CRD {
	crd := &CRD{}
	crd.StoredVersions, _, _ = unstructured.NestedStringSlice(object.Object, "status", "storedVersions")
	for _, c := range workload.Maps(object.Object, "status", "conditions") {
		crd.Established = crd.Established || c["type"] == "Established" && c["status"] == "True"
		if message, _ := c["message"].(string); c["type"] == "NamesAccepted" && c["status"] == "False" {
			crd.Trouble = text.Line("its names are not accepted: "+message, 400)
		}
	}
	return crd
}

// operatorStatus reads each entry alone, so that one malformed entry does not hide the others.
func operatorStatus(object *unstructured.Unstructured) *Operator {
	status, _ := object.Object["status"].(map[string]any)
	operator := &Operator{Blank: len(status) == 0}
	operator.Name = object.GetName()
	operator.Status.Versions = entries[configv1.OperandVersion](status, "versions")
	operator.Status.Conditions = entries[configv1.ClusterOperatorStatusCondition](status, "conditions")
	if extension, ok := status["extension"].(map[string]any); ok && extension["apiVersion"] == names.APIVersion {
		operator.Status.Extension.Raw, _ = json.Marshal(extension) // It was decoded from JSON.
		operator.Status.RelatedObjects = entries[configv1.ObjectReference](status, "relatedObjects")
	}
	for i := range operator.Status.Conditions {
		c := &operator.Status.Conditions[i]
		if len(c.Message) > 2000 {
			c.Message = text.Clip(c.Message, 2000)
		}
	}
	return operator
}

func entries[T any](status map[string]any, field string) []T {
	var list []T
	for _, fields := range workload.Maps(status, field) {
		var entry T
		if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &entry) == nil {
			list = append(list, entry)
		}
	}
	return list
}
