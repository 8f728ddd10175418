package plan

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// manifest takes more annotations and more fields, each with a comma after it.
func manifest(apiVersion, kind, name, annotations, fields string) string {
	return fmt.Sprintf("---\n{%s apiVersion: %s, kind: %s, metadata: {name: %s, namespace: ns, annotations: {%s include.release.openshift.io/%s: 'true'}}}\n",
		fields, apiVersion, kind, name, annotations, payload.DefaultProfile)
}

func release(t *testing.T, version string, manifests ...string) Source {
	t.Helper()
	loaded, err := payload.Load(fstest.MapFS{
		"manifests/.keep":                       {},
		"release-manifests/release-metadata":    {Data: fmt.Appendf(nil, `{"kind": "cincinnati-metadata-v0", "version": %q}`, version)},
		"release-manifests/image-references":    {Data: fmt.Appendf(nil, `{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": %q}}`, version)},
		"release-manifests/0000_50_app_00.yaml": {Data: []byte(strings.Join(manifests, ""))},
	}, payload.Options{Image: "registry.example.com/release:" + version, Profile: payload.DefaultProfile})
	if err != nil {
		t.Fatal(err)
	}
	return Source{Release: loaded, Directory: true}
}

func TestCompare(t *testing.T) {
	const once, deleted = "release.openshift.io/create-only: 'true',", "release.openshift.io/delete: 'true',"
	both := func(version string) []string {
		return []string{
			manifest("v1", "ConfigMap", "same", "", ""),
			manifest("v1", "ConfigMap", "once", once, "data: {v: v"+version+"},"),
			manifest("v1", "ConfigMap", "text", "", `data: {file: "a\nb\nc\n`+version+`\e[2J"},`),
			manifest("v1", "Secret", "keys", "", "stringData: {key: password"+version+"},"),
			manifest("apps/v1", "Deployment", "app", "", "spec: {template: {spec: {containers: [{name: app, image: 'app:"+version+"'}]}}},"),
		}
	}
	from := release(t, "1.0.0", append(both("1"), manifest("v1", "ConfigMap", "dropped", "", ""), manifest("v1", "PersistentVolumeClaim", "data", "", ""))...)
	to := release(t, "1.1.0", append(both("2"), manifest("v1", "PersistentVolumeClaim", "data", deleted, ""), manifest("v1", "ConfigMap", "never", deleted, ""),
		manifest("v1", "ConfigMap", "new", "capability.openshift.io/name: Console,", ""))...)
	var out strings.Builder
	p, err := Compare(from, to, payload.Filter{Profile: payload.DefaultProfile}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Print(&out, true); err != nil {
		t.Fatal(err)
	}
	want := `Update from 1.0.0 to 1.1.0

Run level 50
  change  configmap "ns/text"
          data.file
              b
              c
            - 1` + "\ufffd[2J\n            + 2\ufffd[2J" + `
  change  secret "ns/keys"
          data.key
            ~ (hidden)
  change  deployment "ns/app" (restarts)
          spec.template.spec.containers[app].image
            - app:1
            + app:2
  delete  persistentvolumeclaim "ns/data"
  create  configmap "ns/new"
          metadata.annotations
            + capability.openshift.io/name: Console
            + include.release.openshift.io/self-managed-high-availability: "true"

Capabilities that turn on
  Console

Left behind, and not deleted (see kubectl cvo orphans)
  configmap "ns/dropped"

Warnings
  Deleting persistentvolumeclaim "ns/data" also deletes everything that it holds.

Checks
  Cluster         cannot be checked yet: two releases were compared, and no cluster was asked

1 to create, 3 to change, 1 to delete; 2 unchanged. Workloads that restart: 1.
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestVerdicts(t *testing.T) {
	const forbidden = `User "u" cannot patch resource "pods"`
	account, binding := manifest("v1", "ServiceAccount", "runner", "", ""), manifest("rbac.authorization.k8s.io/v1", "RoleBinding", "rights", "", "")
	pod := manifest("v1", "Pod", "pod", "", "")
	for _, c := range []struct {
		name          string
		manifests     []string
		refusal       apply.Refusal
		kubernetes    string
		impersonating bool
		want          Verdict
	}{
		{"what it needs comes first", []string{account, pod}, apply.Refusal{Message: `serviceaccount "runner" not found`}, "", true, Unchecked},
		{"what it needs never comes", []string{account, pod}, apply.Refusal{Message: `serviceaccount "other" not found`}, "", true, Fails},
		{"the operator lacks the right", []string{pod}, apply.Refusal{Message: forbidden}, "", true, Fails},
		{"the operator may gain the right", []string{binding, pod}, apply.Refusal{Message: forbidden}, "", true, Unchecked},
		{"the user lacks the right", []string{pod}, apply.Refusal{Message: forbidden}, "", false, Unchecked},
		{"an aggregated API is down", []string{pod}, apply.Refusal{Reason: apply.ReasonClusterDown}, "", true, Unchecked},
		{"nothing defines the kind", []string{manifest("example.com/v1", "Thing", "a", "", "")}, apply.Refusal{Reason: apply.ReasonTypeMissing}, "", true, Fails},
		{"the release's Kubernetes drops it", []string{manifest("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "a", "", "")}, apply.Refusal{}, "1.32.0", true, Fails},
		{"the release's Kubernetes keeps it", []string{manifest("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "a", "", "")}, apply.Refusal{}, "1.31.0", true, Passes},
		{"the release's Kubernetes brings it", []string{manifest("networking.k8s.io/v1", "ServiceCIDR", "a", "", "")}, apply.Refusal{Reason: apply.ReasonTypeMissing}, "1.33.0", true, Unchecked},
	} {
		all := steps(release(t, "1.0.0", c.manifests...).Manifests, order.Update)
		for _, r := range all {
			r.Action = Create
		}
		last := all[len(all)-1]
		if c.refusal != (apply.Refusal{}) {
			last.refusal = &c.refusal
		}
		j := newJudge(all, payload.Images{{Versions: map[string]string{"kubernetes": c.kubernetes}}}, nil, c.impersonating)
		if got, message := j.verdict(t.Context(), last); got != c.want {
			t.Errorf("%s: got %s (%s), want %s", c.name, got, message, c.want)
		}
	}
}
