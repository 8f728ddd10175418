package healthrule

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Verdict is what an object's rules make of its status. That of a ready object has none of the object's
// messages, so it stays the same while its controller goes on writing.
type Verdict struct {
	// Cause says why the object is not ready. It is empty if it is.
	Cause string
	// Failed is set if the cause is more than a wait.
	Failed bool
	// MayBeStale is set if nothing shows that the status was written after the last change of the spec.
	MayBeStale bool
	// Running has the version or pull spec of each operand, while the object is ready.
	Running map[string]string
}

// Judge applies the rules in the value of names.HealthAnnotation to a live object.
func Judge(annotation string, object *unstructured.Unstructured) Verdict {
	rules, err := Parse(annotation)
	if err != nil {
		return Verdict{Cause: text.Line(err.Error(), 400), Failed: true}
	}
	status, _ := object.Object["status"].(map[string]any)
	if len(status) == 0 {
		return Verdict{Cause: "it has no status yet"}
	}
	stale, dated := staleness("its status", status, object)
	if stale != "" {
		return Verdict{Cause: stale}
	}
	var verdict Verdict
	for _, r := range rules {
		one := r.judge(object)
		if one.Failed {
			return one
		}
		verdict.Cause, dated = cmp.Or(verdict.Cause, one.Cause), dated || !one.MayBeStale
	}
	if verdict.Cause != "" {
		return verdict
	}
	verdict.MayBeStale, verdict.Running = !dated && object.GetGeneration() != 1, map[string]string{}
	for _, r := range rules {
		if r.Operand == nil {
			continue
		}
		if verdict.Running[r.Operand.Name] = text.Line(valueAt(r.Operand.Field, object), 500); verdict.Running[r.Operand.Name] == "" {
			return Verdict{Cause: r.Operand.Field + " is not set yet"}
		}
	}
	return verdict
}

func (r Rule) judge(object *unstructured.Unstructured) Verdict {
	path, err := objectpath.Parse(r.valuePath())
	if err != nil {
		return Verdict{MayBeStale: true} // It only names an operand.
	}
	parent, _ := path[:len(path)-1].Get(object.Object)
	beside, _ := parent.(map[string]any)
	name, value := cmp.Or(r.Condition, r.Field), scalar(beside[path[len(path)-1].Name])
	stale, dated := staleness(name, beside, object)
	failed := has(r.Failed, value)
	switch good := r.good(); {
	case len(good) == 0 && (stale != "" || !failed):
		return Verdict{MayBeStale: true}
	case stale != "":
		return Verdict{Cause: stale}
	case has(good, value):
		return Verdict{MayBeStale: !dated}
	case value == "":
		return Verdict{Cause: "it has not reported " + name}
	}
	reason, message := scalar(beside["reason"]), cmp.Or(valueAt(r.MessageField, object), scalar(beside["message"]))
	if reason == value {
		reason = ""
	}
	cause := strings.TrimSpace(name + "=" + value + " " + reason)
	if message != "" {
		cause += ": " + message
	}
	return Verdict{Cause: text.Line(cause, 400), Failed: failed}
}

// staleness says so if a status or a condition is for an earlier generation. dated reports whether it names one at all.
func staleness(name string, fields map[string]any, object *unstructured.Unstructured) (stale string, dated bool) {
	// Some controllers write the number as text.
	observed, err := strconv.ParseInt(scalar(fields["observedGeneration"]), 10, 64)
	if err == nil && observed < object.GetGeneration() {
		stale = fmt.Sprintf("%s is for generation %d, and its controller has yet to report on %d", name, observed, object.GetGeneration())
	}
	return stale, err == nil
}

func valueAt(field string, object *unstructured.Unstructured) string {
	path, err := objectpath.Parse(field)
	if err != nil {
		return ""
	}
	value, _ := path.Get(object.Object)
	return scalar(value)
}
