package ask

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

func TestResolve(t *testing.T) {
	image := func(digit string) string { return "example.com/release@sha256:" + strings.Repeat(digit, 64) }
	mirrored := "mirror." + image("2")
	for _, c := range []struct {
		name string
		ask  Options
		// set is a condition that is True.
		set         configv1.ClusterStatusConditionType
		old         *configv1.Update
		want, fails string
	}{
		{name: "listed", ask: Options{Version: "1.2.0"}, want: "1.2.0 " + image("2")},
		{name: "latest by SemVer", ask: Options{Latest: true}, want: "1.10.0 " + image("3")},
		{name: "latest with risks", ask: Options{Latest: true, AllowNotRecommended: true}, want: "2.0.0 " + image("4") + " warned"},
		{name: "the present version", ask: Options{Version: "1.0.0"}, set: configv1.OperatorProgressing, want: "1.0.0 " + image("1") + " current"},
		{name: "unlisted", ask: Options{Version: "3.0.0", Force: true, AllowExplicit: true}, fails: "Recommended: 1.2.0, 1.10.0"},
		{name: "risky", ask: Options{Version: "2.0.0"}, fails: "Leak: It leaks"},
		{name: "risky by image", ask: Options{Image: image("4"), AllowExplicit: true}, fails: "--allow-not-recommended"},
		{name: "a mirror's copy", ask: Options{Image: mirrored}, want: "1.2.0 " + mirrored},
		{name: "an unlisted image", ask: Options{Image: image("5"), Force: true}, fails: "--allow-explicit-upgrade"},
		{name: "an unlisted image, allowed", ask: Options{Image: image("5"), AllowExplicit: true}, want: " " + image("5") + " warned"},
		{name: "a tag", ask: Options{Image: "example.com/release:1", AllowExplicit: true}, fails: "a tag cannot be verified"},
		{name: "no pull spec", ask: Options{Image: "a b", AllowExplicit: true, Force: true}, fails: "not a pull spec"},
		{name: "failing, forced", ask: Options{Version: "1.2.0", Force: true}, set: "Failing", fails: "Failing=True"},
		{name: "invalid", ask: Options{Version: "1.2.0"}, set: cvstatus.Invalid, fails: "Invalid=True"},
		{name: "updating", ask: Options{Version: "1.2.0"}, set: configv1.OperatorProgressing, fails: "--allow-upgrade-with-warnings"},
		{name: "repeated", ask: Options{Image: image("5")}, old: &configv1.Update{Image: image("5")}, set: configv1.OperatorProgressing, want: " " + image("5") + " standing"},
		{name: "repeated by version", ask: Options{Version: "3.0.0"}, old: &configv1.Update{Version: "3.0.0", Image: image("5")}, want: "3.0.0 " + image("5") + " standing"},
		{name: "repeated with force", ask: Options{Version: "1.2.0", Force: true}, old: &configv1.Update{Image: image("2")}, want: "1.2.0 " + image("2") + " warned"},
		{name: "updating, allowed", ask: Options{Version: "1.2.0", AllowWarnings: true}, set: configv1.OperatorProgressing, want: "1.2.0 " + image("2") + " warned"},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer, err := c.ask.Resolve(&configv1.ClusterVersion{Spec: configv1.ClusterVersionSpec{DesiredUpdate: c.old}, Status: configv1.ClusterVersionStatus{
				Desired:          configv1.Release{Version: "1.0.0", Image: image("1")},
				AvailableUpdates: []configv1.Release{{Version: "1.2.0", Image: image("2")}, {Version: "1.10.0", Image: image("3")}},
				ConditionalUpdates: []configv1.ConditionalUpdate{{
					Release:    configv1.Release{Version: "2.0.0", Image: image("4")},
					Conditions: []metav1.Condition{{Type: "Recommended", Status: metav1.ConditionFalse, Reason: "Leak", Message: "It leaks"}},
				}},
				Conditions: []configv1.ClusterOperatorStatusCondition{{Type: c.set, Status: configv1.ConditionTrue}},
			}})
			got := answer.Version + " " + answer.Image
			if answer.Current {
				got += " current"
			}
			if answer.AlreadyRequested {
				got += " standing"
			}
			if len(answer.Warnings) > 0 {
				got += " warned"
			}
			if c.fails == "" && (err != nil || got != c.want) || !strings.Contains(fmt.Sprint(err), c.fails) {
				t.Errorf("got %q, %v; want %q, %q", got, err, c.want, c.fails)
			}
		})
	}
}

func TestLatestIsNotCurrentForWantOfAnAnswer(t *testing.T) {
	for status, current := range map[configv1.ConditionStatus]bool{configv1.ConditionTrue: true, configv1.ConditionFalse: false} {
		cv := &configv1.ClusterVersion{}
		cv.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.RetrievedUpdates, Status: status}}
		if answer, err := (Options{Latest: true}).Resolve(cv); answer.Current != current || (err == nil) != current {
			t.Errorf("RetrievedUpdates=%s gave %+v, %v", status, answer, err)
		}
	}
}

func TestPatch(t *testing.T) {
	for _, c := range []struct {
		old    *configv1.Update
		target request.Target
		want   string
	}{
		{nil, request.Target{Image: "i"}, `{"architecture":"","force":false,"image":"i","version":""}`},
		{&configv1.Update{Mode: "Preflight"}, request.Target{Image: "i"}, `{"architecture":"","force":false,"image":"i","mode":null,"version":""}`},
		{&configv1.Update{Image: "i"}, request.Target{}, `null`},
		{&configv1.Update{Image: "i", AcceptRisks: []configv1.AcceptRisk{{Name: "A"}}}, request.Target{}, `{"architecture":"","force":false,"image":"","version":""}`},
	} {
		got, err := Patch(&configv1.ClusterVersion{Spec: configv1.ClusterVersionSpec{DesiredUpdate: c.old}}, c.target, requester.Requester{Source: requester.Client})
		note := `"metadata":{"annotations":{"cvo.openshift.io/request":"{\"image\":\"i\",\"source\":\"Client\"}"}},`
		if c.target.Image == "" {
			note = ""
		}
		if want := `{` + note + `"spec":{"desiredUpdate":` + c.want + `}}`; err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestLatestWithinOneVersion(t *testing.T) {
	for _, c := range []struct{ at, offered, want string }{
		{"4.17.0-okd-scos.ec.4", "4.17.0-okd-scos.0", "4.17.0-okd-scos.0"},
		{"4.17.0-okd-scos.ec.4", "4.17.0-okd-scos.ec.5 4.17.0-okd-scos.0", "4.17.0-okd-scos.0"},
		{"1.0.0-beta", "1.0.0-alpha", "1.0.0-alpha"},
		{"1.0.1", "1.0.0", "1.0.1"},
	} {
		cv := &configv1.ClusterVersion{}
		cv.Status.Desired.Version = c.at
		cv.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: configv1.RetrievedUpdates, Status: configv1.ConditionTrue}}
		for version := range strings.FieldsSeq(c.offered) {
			cv.Status.AvailableUpdates = append(cv.Status.AvailableUpdates, configv1.Release{Version: version, Image: version})
		}
		if answer, err := (Options{Latest: true}).Resolve(cv); err != nil || answer.Version != c.want {
			t.Errorf("%+v: got %s, %v", c, answer.Version, err)
		}
	}
}
