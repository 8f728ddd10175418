package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	certificate doc = "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: shop}}"
	database    doc = "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: orders}}"
	frontPage   doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: front}}"
)

// buildSources builds a release from each component's objects, and the rest of a release file.
func buildSources(t *testing.T, components map[string][]doc, releaseFile string) string {
	t.Helper()
	sources := t.TempDir()
	for component, docs := range components {
		testenv.Must(t, os.Mkdir(filepath.Join(sources, component), 0o755))
		for i, d := range docs {
			testenv.Must(t, os.WriteFile(filepath.Join(sources, component, fmt.Sprintf("%d.yaml", i)), []byte("---\n"+d), 0o644))
		}
	}
	return buildRelease(t, sources, "apiVersion: cvo.openshift.io/v1\nkind: Release\n"+releaseFile)
}

// addonCRD returns one CRD of an add-on.
func addonCRD(t *testing.T, addon, name string) doc {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testenv.Release(t, "addons-1.0.0"), addon, "all.yaml"))
	testenv.Must(t, err)
	named := regexp.MustCompile(`(?m)^  name: "?` + regexp.QuoteMeta(name) + `"?$`)
	for document := range strings.SplitSeq(string(content), "\n---\n") {
		if named.MatchString(document) {
			return doc(document)
		}
	}
	t.Fatalf("%s has no CRD %s", addon, name)
	return ""
}

func postgresImage(major int) string {
	return fmt.Sprintf("registry.example.com/postgres@sha256:%064d", major)
}

// buildStore builds a release with a Certificate, a database and a page, each at a run level of its own.
func buildStore(t *testing.T, version string, postgres int) string {
	t.Helper()
	return buildSources(t, map[string][]doc{
		"apis": {addonCRD(t, "cert-manager", "certificates.cert-manager.io"), addonCRD(t, "cnpg", "clusters.postgresql.cnpg.io"), dashboard},
		"tls":  {docf("{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: shop}, spec: {secretName: shop, dnsNames: [v%s.example.com], issuerRef: {name: ca}}}", version)},
		"db": {
			docf("{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: orders}, spec: {instances: 1, imageName: %q, storage: {size: 1Gi}}}", postgresImage(postgres)),
		},
		"web": {configMapDoc("front", "", "version: "+version)},
	}, fmt.Sprintf(`version: %s
components:
- {name: apis, namespace: %[2]s}
- {name: tls, namespace: %[2]s, optional: true, health: [{group: cert-manager.io, kind: Certificate, condition: Ready}]}
- name: db
  namespace: %[2]s
  operands: [{name: postgres, version: %[3]d.0.0}]
  health:
  - {group: postgresql.cnpg.io, kind: Cluster, condition: Ready, operand: {name: postgres, field: status.image}}
  - {group: postgresql.cnpg.io, kind: Cluster, field: status.phase, failed: [Unrecoverable], messageField: status.phaseReason}
- {name: web, namespace: %[2]s}
`, version, platform, postgres))
}

// setReady writes an object's Ready condition as its controller would. more is further fields of the condition.
func (w *world) setReady(t *testing.T, d doc, status, message, more string) {
	t.Helper()
	w.patch(t, d, fmt.Sprintf("{status: {conditions: [{type: Ready, status: %q, reason: Checked, message: %q, lastTransitionTime: '2026-01-01T00:00:00Z', %s}]}}", status, message, more), "status")
}

// listed waits until the real oc lists a ClusterOperator in a row that starts so, and its conditions have every text.
func (w *world) listed(t *testing.T, row string, texts ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		if table := w.OC(t, "get", "clusteroperators"); !regexp.MustCompile("(?m)^" + strings.ReplaceAll(row, " ", " +")).MatchString(table) {
			return fmt.Errorf("no row matches %q in:\n%s", row, table)
		}
		if messages := w.OC(t, "get", "clusteroperator", strings.Fields(row)[0], "-o", "jsonpath={.status.conditions[*].message}"); lacking(messages, texts...) != "" {
			return fmt.Errorf("%q is missing from: %s", lacking(messages, texts...), messages)
		}
		return nil
	})
}

func TestHealthRules(t *testing.T) {
	t.Parallel()
	testenv.OC(t)
	w := newWorld(t, sandbox.Options{Releases: []string{buildStore(t, "1.0.0", 16), buildStore(t, "1.1.0", 17)}})
	from, to := w.Releases[0], w.Releases[1]

	// An install waits for objects that have no status.
	w.Start(t, sandbox.OperatorOptions{})
	w.listed(t, "db False True False", "cluster", "orders", "it has no status yet")
	w.listed(t, "tls False True False", "certificate", "shop", "it has no status yet")
	w.setReady(t, certificate, "True", "issued", "observedGeneration: 1")
	w.listed(t, "tls 1.0.0 True False False")
	w.Condition(t, progressing, yes, "waiting on db")
	w.patch(t, database, fmt.Sprintf("{status: {image: %q}}", postgresImage(16)), "status")
	w.setReady(t, database, "True", "ready", "")
	w.Complete(t, from)

	// The Certificate's Ready=True is for the generation before.
	w.Force(t, to.Image)
	w.listed(t, "tls 1.0.0 True True False", "Ready is for generation 1")
	w.setReady(t, certificate, "False", "the issuer is down", "observedGeneration: 2")
	w.Condition(t, progressing, yes, "waiting on tls", "Ready=False Checked: the issuer is down")
	testenv.Eventually(t, func() error {
		if shown := w.CVO(t, "status"); !strings.Contains(shown, "the issuer is down") {
			return fmt.Errorf("status lacks the cause:\n%s", shown)
		}
		return nil
	})
	contains(t, w.CVO(t, "plan", to.Image), "would wait for tls", "the issuer is down")
	w.Condition(t, failing, no)
	w.expect(t, database, ".spec.imageName", postgresImage(16))

	// The database's Ready=True names no generation, and is from before the change.
	w.setReady(t, certificate, "True", "issued", "observedGeneration: 2")
	w.listed(t, "db 1.0.0 True True False", "names no generation")
	w.patch(t, database, "{status: {phase: Unrecoverable, phaseReason: no volume is left}}", "status")
	w.Condition(t, failing, yes, "db", "no volume is left")
	w.listed(t, "db 1.0.0 False True True")
	w.patch(t, database, "{status: {phase: Upgrading}}", "status")
	w.Condition(t, failing, no)
	w.listed(t, "db 1.0.0 True True False", "postgres is at 16.0.0, wants 17.0.0")
	w.expect(t, frontPage, ".data.version", "1.0.0")
	w.patch(t, database, fmt.Sprintf("{status: {image: %q}}", postgresImage(17)), "status")
	w.Complete(t, to)
	w.expect(t, frontPage, ".data.version", "1.1.0")
	contains(t, w.OC(t, "get", "clusteroperator", "db", "-o", "jsonpath={.status.versions}{.status.relatedObjects}"), `"name":"postgres","version":"17.0.0"`, `"resource":"clusters"`)

	// What a controller writes to a ready object costs no request.
	w.silent(t, time.Second)
	mark := w.Plane.Mark()
	w.setReady(t, database, "True", "still ready", "")
	w.patch(t, database, "{status: {phase: Healthy, readyInstances: 1}}", "status")
	w.silent(t, 500*time.Millisecond)
	if work := w.Audit(t, mark).By(controlplane.Operator).Work(); len(work) > 0 {
		t.Errorf("a change of status alone led to:\n%s", work)
	}

	// A change of settings waits as an update does, but not for a component that is off.
	const patches = `patches: [{name: a, target: {kind: Certificate}, patch: {spec: {secretName: other}}},
  {name: b, target: {kind: ConfigMap, name: front}, patch: {data: {version: patched}}}]`
	w.set(t, patches, unknown)
	w.Condition(t, progressing, no, "waiting on tls", "Ready is for generation 2")
	w.expect(t, frontPage, ".data.version", "1.1.0")
	w.set(t, "components: {tls: false}, "+patches, yes)
	w.expect(t, frontPage, ".data.version", "patched")

	// The rules stay in force, also for an object that the operator no longer writes.
	for _, overrides := range []string{"", "{group: postgresql.cnpg.io, kind: Cluster, namespace: " + platform + ", name: orders, unmanaged: true}"} {
		w.patch(t, version, "{spec: {overrides: ["+overrides+"]}}")
		w.patch(t, database, "{status: {phase: Unrecoverable}}", "status")
		w.Condition(t, failing, yes, "db", "no volume is left")
		w.patch(t, database, "{status: {phase: Healthy}}", "status")
		w.listed(t, "db 1.1.0 True False False")
		w.Condition(t, failing, no)
	}
}
