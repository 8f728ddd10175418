package e2e

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// pruneAnswering runs orphans --prune, does something while it waits for its answer, and then answers.
func (w *world) pruneAnswering(t *testing.T, answer string, meanwhile func()) (string, error) {
	t.Helper()
	var out strings.Builder
	cmd := w.CVOCommand(t, "orphans", "--prune")
	cmd.Stdout = &out
	stdin, err := cmd.StdinPipe()
	testenv.Must(t, err)
	stderr, err := cmd.StderrPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	reader := bufio.NewReader(stderr)
	if asked, err := reader.ReadString('?'); err != nil {
		t.Fatalf("there was no question: %s", asked)
	}
	meanwhile()
	_, err = io.WriteString(stdin, answer)
	testenv.Must(t, err)
	testenv.Must(t, stdin.Close())
	rest, _ := io.ReadAll(reader)
	err = cmd.Wait()
	return out.String() + string(rest), err
}

func pruning(t *testing.T, w *world) {
	plain := func(name string) doc { return configMapDoc(name, "", "a: b") }
	kept := map[string]doc{
		"Namespace/left": "{apiVersion: v1, kind: Namespace, metadata: {name: left}}",
		"CustomResourceDefinition/lefts.test.example.com": crdDoc("Left", "", "v1"),
		"PersistentVolumeClaim/data":                      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
		"ConfigMap/once":                                  configMapDoc("once", "release.openshift.io/create-only: 'true'", ""),
	}
	for _, name := range []string{"unmanaged", "owned", "taken", "remade", "raced"} {
		kept["ConfigMap/"+name] = plain(name)
	}
	docs := []doc{plain("junk"), plain("chosen"), plain("back")}
	for _, d := range kept {
		docs = append(docs, d)
	}
	w.moveTo(t, w.variant(t, "1.0.0", map[string][]doc{"40_extra": docs}))
	w.moveTo(t, w.Releases[1])
	w.patch(t, version, "{spec: {overrides: [{group: '', kind: ConfigMap, namespace: sample-platform, name: unmanaged, unmanaged: true}]}}")
	w.patch(t, plain("owned"), "{metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]}}")
	w.patch(t, plain("taken"), "{data: {a: mine}}")
	remake := func(name string) {
		w.remove(t, plain(name))
		w.create(t, "cluster-version-operator", docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {cvo.openshift.io/managed: 'true'}}}", name))
	}
	remake("remade")
	refused := func(out string, err error, why string) {
		t.Helper()
		if contains(t, out, why); err == nil {
			t.Errorf("pruning succeeded: %s", out)
		}
		w.expect(t, plain("junk"), ".kind", "ConfigMap")
	}
	for _, answer := range []string{"n\n", ""} {
		out, err := w.pruneAnswering(t, answer, func() {})
		refused(out, err, "nothing was pruned")
	}
	if states := listOrphans(t, w.Cluster, "--prune", "--yes", "cm/chosen", "configmaps/sample-platform/chosen"); len(states) != 1 || states["ConfigMap/chosen"] != "deleted" {
		t.Errorf("pruning one gave %q", states)
	}

	t.Log("An update starts while the question is open, and takes an orphan back.")
	next := w.variant(t, "1.1.1", map[string][]doc{"40_extra": {plain("back")}})
	out, err := w.pruneAnswering(t, "y\n", func() {
		w.Behave(t, "dns", standin.Stall)
		testenv.Must(t, w.StopOperator())
		w.Start(t, sandbox.OperatorOptions{Release: next})
		w.Condition(t, progressing, yes, "1.1.1")
	})
	refused(out, err, "the update to 1.1.1 is not complete")
	during, err := w.CVOCommand(t, "orphans", "--prune", "--yes").CombinedOutput()
	refused(string(during), err, "the update to 1.1.1 is not complete")
	w.Behave(t, "dns", standin.Healthy)
	w.Complete(t, next)

	out, err = w.pruneAnswering(t, "yes\n", func() { remake("raced") })
	testenv.Must(t, err)
	matches(t, out, `junk +1.1.0 +deleted$`, 1)
	w.expect(t, plain("junk"), ".kind", gone)
	w.expect(t, plain("back"), ".kind", "ConfigMap")
	states := listOrphans(t, w.Cluster)
	for name, d := range kept {
		if w.expect(t, d, ".metadata.deletionTimestamp", ""); states[name] == "" {
			t.Errorf("%s is not listed as kept: %q", name, states)
		}
	}
}
