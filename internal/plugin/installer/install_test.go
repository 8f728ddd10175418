package installer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestMayInstall(t *testing.T) {
	state := func(running bool, history ...configv1.UpdateHistory) State {
		s := State{ClusterVersion: &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{History: history}}}
		if running {
			s.Deployment = &appsv1.Deployment{}
		}
		return s
	}
	one := configv1.UpdateHistory{State: configv1.CompletedUpdate, Version: "1", Image: "one"}
	two := configv1.UpdateHistory{State: configv1.PartialUpdate, Version: "2", Image: "two"}
	for name, c := range map[string]struct {
		state       State
		image, want string
	}{
		"a bare cluster":               {State{}, "one", "<nil>"},
		"a repeat":                     {state(true, one), "one", "<nil>"},
		"a first attempt corrected":    {state(true, two), "one", "<nil>"},
		"back to an abandoned attempt": {state(true, two, configv1.UpdateHistory{Image: "one"}), "one", "request an update"},
		"after an uninstall":           {state(false, two, one), "two", "<nil>"},
		"an older one, uninstalled":    {state(false, two, one), "one", "install two again"},
		"a repeat after an update":     {state(true, two, one), "one", ErrSuperseded.Error()},
		"an update by the wrong door":  {state(true, one), "two", "request an update"},
	} {
		if got := fmt.Sprint(mayInstall(c.state, c.image)); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestReleaseWithoutTheOperatorIsRefused(t *testing.T) {
	release, err := payload.Load(os.DirFS(testenv.Release(t, "packet-0.3.11")), payload.Options{Profile: payload.KubernetesProfile})
	testenv.Must(t, err)
	if _, _, err := bootstrapManifests(release.Version, release.Select(payload.Filter{Profile: payload.KubernetesProfile})); err == nil || !strings.Contains(err.Error(), "--from-release") {
		t.Errorf("error %v, want one that says how to add the operator", err)
	}
}
