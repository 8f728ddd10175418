package status

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates/risk"
)

func TestStatusAlwaysFits(t *testing.T) {
	markup := strings.Repeat("<td>", 2000)
	for name, c := range map[string]struct {
		conditional, available, history int
		omits                           bool
	}{
		"long messages alone":   {},
		"long risks":            {conditional: 60, available: 60},
		"too many risks":        {conditional: 1500, available: 60, omits: true},
		"too many updates":      {available: 20000, omits: true},
		"a long-winded history": {history: 99},
	} {
		in, cv := input(order.Reconcile, 40), &configv1.ClusterVersion{}
		in.Upgradeable = &cvstatus.Condition{Type: configv1.OperatorUpgradeable, Status: configv1.ConditionFalse, Message: strings.Repeat(markup, 125)}
		in.Retrieved, in.Updates = &cvstatus.Condition{Type: configv1.RetrievedUpdates, Status: configv1.ConditionTrue}, &risk.Lists{}
		for i := range c.available {
			in.Updates.Available = append(in.Updates.Available, configv1.Release{Version: fmt.Sprint("3.0.", i), Image: fmt.Sprintf("plain%080d", i)})
		}
		for i := range c.conditional {
			in.Updates.Conditional = append(in.Updates.Conditional, configv1.ConditionalUpdate{
				Release: configv1.Release{Image: fmt.Sprint("risky", i)}, Risks: []configv1.ConditionalUpdateRisk{{Message: markup}}, Conditions: []metav1.Condition{{Message: markup}},
			})
		}
		for i := range c.history {
			cv.Status.History = append(cv.Status.History, configv1.UpdateHistory{State: configv1.CompletedUpdate, Image: fmt.Sprint(i), AcceptedRisks: markup[:4000]})
		}

		cv.Status, _ = Compute(cv, in, noon())
		// The note on what is left out comes on top.
		if got := size(cv.Status); got > maxStatus+200 {
			t.Errorf("%s: status takes %d bytes", name, got)
		}
		omitted := c.conditional + c.available - len(cv.Status.ConditionalUpdates) - len(cv.Status.AvailableUpdates)
		if note := cvstatus.Find(cv.Status, configv1.RetrievedUpdates).Message; omitted > 0 != c.omits || c.omits != strings.Contains(note, fmt.Sprintf(" %d of the oldest", omitted)) {
			t.Errorf("%s: %d updates are left out, with the note %q", name, omitted, note)
		}
		if c.available > 0 && cv.Status.AvailableUpdates[0].Version != "3.0.0" || c.conditional > 0 && in.Updates.Conditional[0].Risks[0].Message != markup {
			t.Errorf("%s: the first update is gone, or the input has changed", name)
		}
		if again, _ := Compute(cv, in, noon()); !equality.Semantic.DeepEqual(again, cv.Status) {
			t.Errorf("%s: a second look changes status", name)
		}
	}
}

func TestMessagesAreInert(t *testing.T) {
	in := input(order.Reconcile, 40)
	in.Upgradeable = &cvstatus.Condition{Type: configv1.OperatorUpgradeable, Status: configv1.ConditionFalse, Reason: "a\x1b[2J", Message: "b\u202e\nc"}
	got, _ := Compute(&configv1.ClusterVersion{}, in, noon())
	if c := cvstatus.Find(got, configv1.OperatorUpgradeable); c.Reason+c.Message != "a\ufffd[2Jb\ufffd\nc" {
		t.Errorf("got %q and %q", c.Reason, c.Message)
	}
}
