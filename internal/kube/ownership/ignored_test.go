package ownership

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestIgnoredFields(t *testing.T) {
	const (
		note  = `'f:metadata': {'f:annotations': {'f:cvo.openshift.io/ignored-fields': {}}}, `
		ports = `'f:spec': {'f:ports': {'k:{"port":80}': {'.': {}, 'f:port': {}, 'f:name': {}%s}}}`
		extra = `'f:spec': {'f:ports': {'k:{"port":81}': {'.': {}, 'f:port': {}, 'f:name': {}}}}`
	)
	withNodePort, withoutIt := strings.Replace(ports, "%s", ", 'f:nodePort': {}", 1), strings.Replace(ports, "%s", "", 1)
	ignoring := func(fields string, managed ...string) *unstructured.Unstructured {
		o := object(t, service, fields, managed...)
		Ignore(o, "spec.ports[name=web].nodePort") // The list's key is the port.
		Ignore(o, "spec.ports[name=debug]")
		return o
	}
	created := ignoring("spec: {ports: [{name: web, port: 80, nodePort: 1}]}", ours(note+withNodePort))
	changed := ignoring("spec: {ports: [{name: web, port: 80, nodePort: 2}, {name: debug, port: 81}]}", ours(note+withoutIt), by("them", extra))

	if before, after := Inspect(created), Inspect(changed); !before.NeedsCleanup || after.NeedsCleanup || before.Digest != after.Digest {
		t.Errorf("the object is %+v while we own the fields, and %+v once others have changed them", before, after)
	}
	entry, index, err := Disown(created)
	testenv.Must(t, err)
	if fields := string(entry.FieldsV1.GetRawBytes()); index != 0 || strings.Contains(fields, "nodePort") || !strings.Contains(fields, "f:port") {
		t.Errorf("entry %d becomes %s", index, fields)
	}
	desired := ignoring("spec: {ports: [{name: web, port: 80, nodePort: 1}]}")
	if !Share(desired, changed, Scaling{}) || content(desired) != content(changed) {
		t.Errorf("the next write has %s", content(desired))
	}
	if forged := ignoring("spec: {ports: [{name: web, port: 80}, {name: debug, port: 81}]}", ours(withoutIt), by("them", note+extra)); !Inspect(forged).NeedsCleanup {
		t.Error("someone else's annotation keeps their port from being removed")
	}
}

func TestHostPortsThatALivePodLeavesToTheirDefault(t *testing.T) {
	pod := func(ports string) *unstructured.Unstructured {
		return object(t, deployment, "spec: {template: {spec: {hostNetwork: true, containers: [{name: a, ports: ["+ports+"]}]}}}", ours("'f:spec': {'f:paused': {}}"))
	}
	live, desired := pod("{containerPort: 1}, {containerPort: 2, hostPort: 2}"), pod("{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 2}")
	if Share(desired, live, Scaling{}); content(desired) != content(live) || !Inspect(live).NeedsLive(desired) {
		t.Errorf("spelling a default out would restart the pods: %s", content(desired))
	}
}
