package metrics

import (
	"cmp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
)

func (w writer) clusterVersion(s Snapshot) {
	w.versions(s)
	if !s.UpdatesRetrieved.IsZero() {
		w.gauge("cluster_version_operator_update_retrieval_timestamp_seconds", "When updates were last retrieved, or the settings for it changed.",
			"name")(unix(s.UpdatesRetrieved), "")
	}
	cv := s.ClusterVersion
	if cv == nil {
		w.health(names.ClusterVersion, "", []cvstatus.Condition{{Type: configv1.OperatorAvailable, Status: configv1.ConditionFalse, Reason: "ClusterVersionNotFound"}})
		return
	}
	last, _ := cvstatus.LastCompleted(cv.Status.History)
	w.health(names.ClusterVersion, last.Version, cv.Status.Conditions)
	w.updates(cv, s.UpdateService)
	capability := w.gauge("cluster_version_capability", "1 for an enabled capability, 0 for one that is only known.", "name")
	enabled := cv.Status.Capabilities.EnabledCapabilities
	for _, name := range slices.Concat(enabled, cv.Status.Capabilities.KnownCapabilities) {
		capability(oneIf(slices.Contains(enabled, name)), string(name))
	}
}

// lastTwoCompleted returns the two newest completed entries of the history.
func lastTwoCompleted(cv *configv1.ClusterVersion) (last, before configv1.UpdateHistory) {
	for _, entry := range slices.Backward(cv.Status.History) {
		if cvstatus.Completed(entry) {
			last, before = entry, last
		}
	}
	return last, before
}

func (w writer) versions(s Snapshot) {
	send := w.gauge("cluster_version", "The releases that matter to the cluster, by type. The value is a Unix time that depends on the type.",
		"type", "version", "image", "from_version")
	current, cv := s.Release, s.ClusterVersion
	if cv == nil {
		send(unix(current.Created), "current", current.Version, current.Image, "")
		return
	}
	last, before := lastTwoCompleted(cv)
	send(unix(current.Created), "current", current.Version, current.Image, last.Version)

	var initial configv1.UpdateHistory
	if history := cv.Status.History; len(history) > 0 {
		initial = history[len(history)-1]
		if history[0].State == configv1.PartialUpdate {
			send(unix(history[0].StartedTime.Time), "updating", history[0].Version, history[0].Image, last.Version)
		}
	}
	created, installed := unix(cv.CreationTimestamp.Time), ""
	send(created, "initial", initial.Version, initial.Image, "")
	if last.State != "" {
		installed = initial.Version
		send(unix(ptr.Deref(last.CompletionTime, metav1.Time{}).Time), "completed", last.Version, last.Image, before.Version)
	}
	send(created, "cluster", current.Version, current.Image, installed)

	goal := configv1.Update{Version: current.Version, Image: current.Image}
	// A request by version alone has no image to compare.
	if update := cv.Spec.DesiredUpdate; update != nil && cmp.Or(update.Image, update.Version) != "" &&
		update.Image != current.Image && (update.Image != "" || update.Version != current.Version) {
		goal = *update
		send(unix(lastChange(cv.Status)), "desired", goal.Version, goal.Image, last.Version)
	}
	if failing := cvstatus.Find(cv.Status, cvstatus.Failing); failing.Status == configv1.ConditionTrue {
		send(unix(failing.LastTransitionTime.Time), "failure", goal.Version, goal.Image, last.Version)
	}
}

func lastChange(status configv1.ClusterVersionStatus) time.Time {
	times := []time.Time{{}}
	for _, c := range status.Conditions {
		times = append(times, c.LastTransitionTime.Time)
	}
	for _, entry := range status.History {
		times = append(times, entry.StartedTime.Time, ptr.Deref(entry.CompletionTime, metav1.Time{}).Time)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

func (w writer) updates(cv *configv1.ClusterVersion, service string) {
	status := cv.Status
	if cv.Spec.Upstream != "" || len(status.AvailableUpdates) > 0 || cvstatus.IsTrue(status, configv1.RetrievedUpdates) {
		services := graph.SplitServices(cmp.Or(service, string(cv.Spec.Upstream)))
		for i := range services {
			services[i] = graph.Redact(services[i])
		}
		upstream := cmp.Or(strings.Join(services, ","), "<default>")
		w.gauge("cluster_version_available_updates", "Number of recommended updates.", "upstream", "channel")(float64(len(status.AvailableUpdates)), upstream, cv.Spec.Channel)
	}
	recommended := w.gauge("cluster_version_conditional_update_condition_seconds", "When a conditional update's Recommended condition took its status.",
		"version", "condition", "status", "reason")
	for _, update := range status.ConditionalUpdates {
		if c := meta.FindStatusCondition(update.Conditions, "Recommended"); c != nil {
			recommended(unix(c.LastTransitionTime.Time), update.Release.Version, c.Type, string(c.Status), c.Reason)
		}
	}
	applies := w.gauge("cluster_version_risk_conditions", "1 if a risk applies to the cluster, 0 if not, -1 if that is unknown.", "condition", "risk", "reason")
	for _, risk := range status.ConditionalUpdateRisks {
		if c := meta.FindStatusCondition(risk.Conditions, "Applies"); c != nil {
			applies(oneIf(c.Status == metav1.ConditionTrue)-oneIf(c.Status == metav1.ConditionUnknown), c.Type, risk.Name, c.Reason)
		}
	}
}
