package adopt

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestUnclaimed(t *testing.T) {
	const marks = "annotations: {meta.helm.sh/release-name: a, meta.helm.sh/release-namespace: ns}, labels: {app.kubernetes.io/managed-by: Helm},"
	for _, c := range []struct{ name, metadata, managers, givenLabel, tools, left string }{
		{"Helm", marks, "helm kube-controller-manager", "", "Helm release ns/a", "kube-controller-manager cluster-version-operator"},
		{"a label that the release has", marks, "helm.exe", "Helm", "Helm release ns/a", "Helm cluster-version-operator"},
		{"Helm within another program", marks, "terraform-provider-helm_v2", "", "Helm release ns/a", "cluster-version-operator"},
		{"a chart's CRD", "", "helm", "", "Helm", "cluster-version-operator"},
		{"kubectl", "annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'},", "kubectl-client-side-apply kubectl-edit", "", "kubectl", "cluster-version-operator"},
		{"others", "", "Go-http-client helm-controller kubectl-cvo", "", "", "Go-http-client helm-controller kubectl-cvo"},
	} {
		var entries []string
		for manager := range strings.FieldsSeq(c.managers) {
			entries = append(entries, fmt.Sprintf("{manager: %s, operation: Update, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {'f:data': {'f:%[1]s': {}}}}", manager))
		}
		live := testenv.Object(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, "+c.metadata+" managedFields: ["+strings.Join(entries, ",")+"]}}")
		after, err := Unclaimed(live, testenv.Manifest(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {app.kubernetes.io/managed-by: '"+c.givenLabel+"'}}}"))
		testenv.Must(t, err)
		left := after.GetLabels()[managedByLabel]
		for _, entry := range after.GetManagedFields() {
			left += " " + entry.Manager
		}
		if tools := strings.Join(ClaimOn(live).Tools(), ", "); tools != c.tools || strings.TrimSpace(left) != c.left || len(ClaimOn(after).Tools())+len(after.GetAnnotations()) > 0 {
			t.Errorf("%s: the claim is %q, and this is left: %v", c.name, tools, after.Object)
		}
	}
}

func TestDecodeRevision(t *testing.T) {
	stored := func(manifest string) string {
		raw, err := json.Marshal(map[string]string{"name": "a", "namespace": "shop", "manifest": manifest})
		testenv.Must(t, err)
		return base64.StdEncoding.EncodeToString(raw)
	}
	for content, want := range map[string]string{
		stored("---\n# empty\n---\n{kind: Pod, metadata: {name: a}}\n---\n{kind: List, items: [{kind: Job, metadata: {name: b, namespace: c}}]}"): `shop/a [pod "shop/a" job "c/b"]`,
		stored("stringData: {password: ["): "its manifest is not valid YAML",
		"%":                                "it is not base64",
		"e30=":                             "it holds no Helm release",
	} {
		r, err := decodeRevision(testenv.Object(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: records}, data: {release: '"+content+"'}}"))
		got := fmt.Sprint(r.name, " ", r.objects)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestInForce(t *testing.T) {
	for statuses, want := range map[string]int{"superseded deployed": 1, "superseded deployed failed failed": 3, "failed pending-upgrade": 2, "superseded uninstalled": 1} {
		var records []record
		for status := range strings.FieldsSeq(statuses) {
			records = append(records, record{status: status})
		}
		if got := len(inForce(records)); got != want {
			t.Errorf("of %s, the last %d count, want %d", statuses, got, want)
		}
	}
}
