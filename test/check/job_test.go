package check

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

func TestRunsByOccasion(t *testing.T) {
	id := release.ID{Group: "batch", Kind: "Job", Namespace: "ns", Name: "job"}
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{{Group: "batch", Version: "v1"}})
	mapper.Add(id.GroupKind().WithVersion("v1"), meta.RESTScopeNamespace)
	type log = controlplane.Requests
	run := controlplane.Request{User: controlplane.Operator, Verb: "patch", Group: "batch", Resource: "jobs", Namespace: "ns", Name: "job", Code: 201}
	done := said("2", "Cluster version is 2")
	for name, c := range map[string]struct {
		when string
		log  log
		want string
	}{
		"left out of an update": {"update", log{done}, "had not been run"},
		"rightly left out":      {"rollback", log{done}, ""},
		"run out of turn":       {"install", log{run}, "not due"},
	} {
		at := func(version string) *release.Release {
			job := toJSON("{metadata: {annotations: {cvo.openshift.io/run: %q}}, spec: {template: %s}}", c.when, templateOf(version))
			return &release.Release{Version: version, Image: "image:" + version, Objects: []release.Object{{ID: id, JSON: job}}}
		}
		for i := range c.log {
			c.log[i].Received = time.Unix(int64(i), 0)
		}
		u := Update{From: at("1"), To: at("2"), Mapper: mapper, Log: c.log}
		if err := errors.Join(u.Reruns(), u.Completion()); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
