package precondition

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestCheck(t *testing.T) {
	notUpgradeable := func(cv *configv1.ClusterVersion) {
		cv.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: "Upgradeable", Status: "False", Reason: "Busy"}}
	}
	unlisted := func(cv *configv1.ClusterVersion) { cv.Status.AvailableUpdates = nil }
	risky := func(cv *configv1.ClusterVersion) {
		cv.Status.ConditionalUpdates = []configv1.ConditionalUpdate{{Release: cv.Status.AvailableUpdates[0], Conditions: []metav1.Condition{{Type: "Recommended", Status: "False", Reason: "Leak"}}}}
		unlisted(cv)
	}
	for _, tc := range []struct {
		// history has the newest first; ~ marks a partial update.
		history, to string
		change      func(*configv1.ClusterVersion)
		// want has the reasons; ! marks one that blocks.
		want string
	}{
		{history: "4.7.2", to: "4.7.3"},
		{history: "4.7.2", to: "4.7.2"},
		{history: "4.7.2 4.7.1 4.7.0", to: "4.7.1"},
		{history: "~4.7.2 ~4.7.1 4.7.0", to: "4.7.1"},
		{history: "4.7.2 4.7.1 4.7.0", to: "4.7.0", want: "!LowDesiredVersion"},
		{history: "4.8.0 4.7.1", to: "4.7.1", want: "!LowDesiredVersion"},
		{history: "4.8.0", to: "4.8.0-rc.1", change: unlisted, want: "!LowDesiredVersion UnknownUpdate"},
		{history: "4.17.0-okd-scos.ec.4", to: "4.17.0-okd-scos.0"},
		{history: "1.0.0-beta", to: "1.0.0-alpha"},
		{history: "4.17.0-okd-scos.ec.4", to: "4.17.0-okd-scos.0", change: unlisted, want: "!LowDesiredVersion UnknownUpdate"},
		{history: "4.17.0-okd-scos.0", to: "4.17.0-okd-scos.ec.4", change: unlisted, want: "!LowDesiredVersion UnknownUpdate"},
		{history: "4.17.0-okd-scos.0 4.17.0-okd-scos.ec.4", to: "4.17.0-okd-scos.ec.4", change: unlisted, want: "UnknownUpdate"},
		{history: "4.17.0-okd-scos.ec.4", to: "4.17.0-okd-scos.0", change: risky, want: "Leak"},
		{history: "4.7.2", to: "4.9.0", want: "!MultipleMinorVersionsUpdate"},
		{history: "4.22.2", to: "5.0.1"},
		{history: "4.22.2", to: "5.1.0", want: "!MajorVersionUpdate"},
		{history: "4.7.2", to: "4.7.3", change: notUpgradeable},
		{history: "4.7.2", to: "4.8.0", change: notUpgradeable, want: "!Busy"},
		{history: "~4.8.17 4.7.2", to: "4.8.18", change: notUpgradeable, want: "MinorVersionClusterUpdateInProgress"},
		{history: "~5.0.0 4.22.2", to: "5.0.1", change: notUpgradeable, want: "MajorVersionClusterUpdateInProgress"},
		{history: "~4.8.17 4.7.2", to: "4.9.0", change: notUpgradeable, want: "!Busy"},
		{history: "4.7.2", to: "4.7.3", want: "ClusterVersionOverridesSet", change: func(cv *configv1.ClusterVersion) {
			notUpgradeable(cv)
			cv.Spec.Overrides = []configv1.ComponentOverride{{Unmanaged: true}}
		}},
		{history: "4.7.2", to: "4.7.3", want: "UnknownUpdate", change: unlisted},
		{history: "4.7.2", to: "4.9.0", want: "!MultipleMinorVersionsUpdate NoChannel", change: func(cv *configv1.ClusterVersion) { cv.Status.AvailableUpdates, cv.Spec.Channel = nil, "" }},
		{history: "4.7.2", to: "4.7.3", want: "Leak", change: risky},
	} {
		cv := &configv1.ClusterVersion{Spec: configv1.ClusterVersionSpec{Channel: "stable"}}
		for entry := range strings.FieldsSeq(tc.history) {
			h := configv1.UpdateHistory{Version: strings.TrimPrefix(entry, "~"), State: configv1.CompletedUpdate}
			if h.Version != entry {
				h.State = configv1.PartialUpdate
			}
			cv.Status.History = append(cv.Status.History, h)
		}
		cv.Status.Desired.Version = cv.Status.History[0].Version
		cv.Status.AvailableUpdates = []configv1.Release{{Version: tc.to}}
		if tc.change != nil {
			tc.change(cv)
		}
		var reasons []string
		for _, finding := range Check(cv, tc.to) {
			reasons = append(reasons, map[bool]string{true: "!"}[finding.Blocks]+finding.Reason)
		}
		if got := strings.Join(reasons, " "); got != tc.want {
			t.Errorf("from %s to %s: got %q, want %q", tc.history, tc.to, got, tc.want)
		}
	}
}
