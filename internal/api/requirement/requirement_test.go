package requirement_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestRanges(t *testing.T) {
	within := requirement.Range{Min: "1.30.2", Max: "v1.32"}
	for _, c := range []struct {
		server version.Info
		want   bool
	}{
		{version.Info{Major: "1", Minor: "30+", GitVersion: "v1.30.2-eks-abc"}, true},
		{version.Info{Major: "1", Minor: "30", GitVersion: "v1.30.1+k3s1"}, false},
		{version.Info{GitVersion: "v1.32.11-gke.1200"}, true},
		{version.Info{GitVersion: "v1.33.0-rc.1"}, false},
		{version.Info{GitVersion: "v1.4.0"}, false},
		{version.Info{Major: "1", Minor: "31", GitVersion: "v0.0.0-master+abc"}, true},
		{version.Info{Major: "1", Minor: "34", EmulationMajor: "1", EmulationMinor: "32", GitVersion: "v1.34.1"}, true},
	} {
		if got := within.Includes(requirement.ServerVersion(c.server)); got != c.want {
			t.Errorf("%#v: got %t", c.server, got)
		}
	}
	if (requirement.Range{Max: "1.32.3"}).Includes(requirement.ServerVersion(version.Info{GitVersion: "v1.32.4"})) {
		t.Error("1.32.4 is taken for at most 1.32.3")
	}
	if got := requirement.ServerVersion(version.Info{GitVersion: "v0.0.0-master"}); got != nil {
		t.Errorf("a build from source has the version %s", got)
	}
}

func TestStoredRequirementsThatCannotBeRead(t *testing.T) {
	const head = `{"apiVersion": "cvo.openshift.io/v1", `
	for text, want := range map[string]string{
		"1.30": "cannot unmarshal",
		"{}":   "needs the apiVersion",
		`{"apiVersion": "cvo.openshift.io/v2", "apis": 1}`:      "reads only",
		head + `"kubernetes": {"min": ">=1.30"}}`:               "not a version such as",
		head + `"kubernetes": {"min": "1.30", "max": "1.4"}}`:   "before the min",
		head + `"apis": [{"version": "v1", "kind": "pods"}]}`:   "not a kind",
		head + `"apis": [{"version": "../x", "kind": "Pod"}]}`:  "not an API's version",
		head + `"apis": [{"group": "apps/v1", "kind": "Pod"}]}`: "not an API group",
	} {
		_, err := requirement.Declared(&payload.Release{Extensions: map[string]string{names.RequirementsKey: text}})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, requirement.ErrLaterFormat) != (want == "reads only") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
