package progress

import (
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestResumingAfterAChangeOfSelection(t *testing.T) {
	all := fixture.Manifests(
		"0000_10_a_1 ConfigMap a1", "0000_10_a_2 Job job", "0000_10_a_3 ConfigMap a3",
		"0000_20_b_1 ConfigMap b", "0000_30_c_1 ConfigMap c", "0000_40_d_1 ConfigMap d")
	without := func(name string) []*payload.Manifest {
		return slices.DeleteFunc(slices.Clone(all), func(m *payload.Manifest) bool { return m.ID.Name == name })
	}
	for name, c := range map[string]struct {
		// before and after name the manifest that is not selected, and begun and ended count the stages until the change.
		before, after string
		begun, ended  int
		// started and finished name the first manifest of each stage that counts as such afterwards.
		started, finished string
	}{
		"no change":                        {"", "", 4, 4, "a1 job a3 b", "a1 job a3 b"},
		"a Job goes, and stages shift":     {"", "job", 4, 4, "a1 b", "a1 b"},
		"a Job comes":                      {"job", "", 2, 2, "a1 job a3 b", "a1 job a3 b"},
		"a Job goes that was running":      {"", "job", 2, 1, "a1", ""},
		"a run level goes":                 {"", "b", 5, 5, "a1 job a3 c", "a1 job a3 c"},
		"a run level comes, and must wait": {"b", "", 4, 4, "a1 job a3", "a1 job a3"},
	} {
		report := &rollout.Report{Mode: order.Update}
		for i, stage := range order.Arrange(without(c.before), order.Update) {
			group := rollout.Group{Stage: i, Level: stage[0].Level, Component: stage[0].Component}
			if i < c.begun {
				group.Started = at(1)
			}
			if i < c.ended {
				group.Finished = at(2)
			}
			report.Groups = append(report.Groups, group)
		}
		resume := restarted(t, begun().Observe("two", report, 6, at(3))).Resume("two", without(c.after), order.Update)
		var heads []string
		for _, stage := range order.Arrange(without(c.after), order.Update) {
			heads = append(heads, stage[0].Steps[0].Manifest.ID.Name)
		}
		equal(t, name, []string{strings.Join(heads[:resume.Started], " "), strings.Join(heads[:resume.Finished], " ")}, []string{c.started, c.finished})
	}
}

func TestAnObjectThatIsNowDeletedIsNewlySelected(t *testing.T) {
	all := fixture.Manifests("a ConfigMap kept", "b ConfigMap swapped", "c ConfigMap swapped release.openshift.io/delete=true")
	before, after := all[:2], []*payload.Manifest{all[0], all[2]}
	history := []configv1.UpdateHistory{{Image: "one"}}
	record := Record{}.Select(history, Unapplied(all, before), false).Select(history, Unapplied(all, after), false)
	equal(t, "new", record.Resume("one", after, order.Reconcile).New, map[*payload.Manifest]bool{all[2]: true})
	equal(t, "new in another release", len(record.Resume("two", after, order.Reconcile).New), 0)
	equal(t, "new once applied", len(record.Select(history, Unapplied(all, after), true).Resume("one", after, order.Reconcile).New), 0)
}

func TestACustomizedObjectIsNotDeletedAgain(t *testing.T) {
	all := fixture.Manifests("a ConfigMap renewed release.openshift.io/delete=true", "b ConfigMap renewed", "b ConfigMap other", "c ConfigMap renewed patched=true")
	release, customized := all[:3], []*payload.Manifest{all[0], all[3], all[2]}
	history := []configv1.UpdateHistory{{Image: "one"}}
	record := Record{}.Select(history, nil, true).Customize(history, settings.Customization{}, Keys(all[3:])).Select(history, Unapplied(release, customized), false)
	equal(t, "new", record.Resume("one", customized, order.Reconcile).New, map[*payload.Manifest]bool{all[3]: true})
}

func TestAnotherVariantOfAnObjectIsNewlySelected(t *testing.T) {
	all := fixture.Manifests("a Job job release.openshift.io/feature-set=Default", "b Job job release.openshift.io/feature-set=TechPreviewNoUpgrade")
	history := []configv1.UpdateHistory{{Image: "one"}}
	record := Record{}.Select(history, Unapplied(all, all[:1]), false).Select(history, Unapplied(all, all[1:]), false)
	equal(t, "new", record.Resume("one", all[1:], order.Reconcile).New, map[*payload.Manifest]bool{all[1]: true})
}

func TestAnInheritedHistoryMayLackImages(t *testing.T) {
	entry := configv1.UpdateHistory{State: configv1.CompletedUpdate, StartedTime: metav1.NewTime(at(1)), Version: "0.9.0"}
	history := []configv1.UpdateHistory{entry, entry}
	history[0].Image = "two"
	equal(t, "entries", len(restarted(t, begun().Select(history, nil, false)).History), 2)
}
