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
	write := func(user controlplane.User, verb string, code int, stamp string) controlplane.Request {
		return controlplane.Request{
			User: user, Verb: verb, Group: "batch", Resource: "jobs", Namespace: "ns", Name: "job", Code: code,
			Reply: toJSON("{metadata: {annotations: {cvo.openshift.io/occasion: %q}}}", stamp),
		}
	}
	type log = controlplane.Requests
	var (
		plain, there, back = write(controlplane.Operator, "patch", 201, ""), write(controlplane.Operator, "patch", 201, "a"), write(controlplane.Operator, "patch", 201, "b")
		retry              = write(controlplane.Admin, "delete", 200, "")
		oneWay             = func(u Update) error { return errors.Join(u.Reruns(), u.Completion()) }
		rollback           = func(u Update) error { u.Rollback = true; return oneWay(u) }
		bothWays           = Update.RerunsThereAndBack
		done               = said("2", "Cluster version is 2")
	)
	for name, c := range map[string]struct {
		when  string
		check func(Update) error
		log   log
		want  string
	}{
		"left out of an update":         {"update", oneWay, log{done}, "had not been run"},
		"rightly left out":              {"install", oneWay, log{done}, ""},
		"run out of turn":               {"install", oneWay, log{there}, "not due"},
		"left out of a rollback":        {"", rollback, log{done}, ""},
		"run in a rollback":             {"always", rollback, log{back}, "not due"},
		"once on the way there":         {"", bothWays, log{plain}, ""},
		"again on the way back":         {"", bothWays, log{plain, plain}, "run 2 times, where 1"},
		"it opts in":                    {"update,rollback", bothWays, log{there, back}, ""},
		"it opts in, but is run twice":  {"update,rollback", bothWays, log{there, there}, "again unasked"},
		"an administrator has it rerun": {"always", bothWays, log{there, retry, there}, ""},
	} {
		at := func(version string) *release.Release {
			job := toJSON("{metadata: {annotations: {cvo.openshift.io/run: %q}}, spec: {template: %s}}", c.when, templateOf(version))
			return &release.Release{Version: version, Image: "image:" + version, Objects: []release.Object{{ID: id, JSON: job}}}
		}
		for i := range c.log {
			c.log[i].Received = time.Unix(int64(i), 0)
		}
		if err := c.check(Update{From: at("1"), To: at("2"), Mapper: mapper, Log: c.log}); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
