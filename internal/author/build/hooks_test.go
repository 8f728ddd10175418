package build_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/install"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/build"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// withHelm builds one component, and lists in order its Jobs with when they run, and its objects of some other kinds.
func withHelm(t *testing.T, helm, rendered string, others ...string) (*payload.Release, []string) {
	t.Helper()
	built, loaded := load(t, map[string]string{
		"release.yaml": header + "version: 1.0.0\ncomponents: [{name: app, namespace: app, helm: {" + helm + "}}]", "app/all.yaml": rendered,
	}, nil)
	if findings := built.Lint(lint.Options{}); lint.Count(findings, lint.Error) > 0 {
		t.Errorf("lint found %v", findings)
	}
	var listed []string
	for _, m := range loaded.Manifests {
		when, _ := m.Annotation(names.RunAnnotation)
		if _, component := m.RunLevel(); component == "app" && m.ID.Kind == "Job" {
			listed = append(listed, strings.TrimSpace(m.ID.Name+" "+when))
		} else if component == "app" && slices.Contains(others, m.ID.Kind) {
			listed = append(listed, m.ID.Kind)
		}
	}
	return loaded, listed
}

func hook(kind, name, hooks string, weight int) string {
	const pod = "spec: {containers: [{name: a, image: 'example.com/tool:1'}]}"
	body := map[string]string{"Job": "batch/v1, spec: {template: {" + pod + "}}", "Pod": "v1, " + pod, "ConfigMap": "v1"}[kind]
	return fmt.Sprintf("---\n{kind: %s, metadata: {name: %s, annotations: {helm.sh/hook: %q, helm.sh/hook-weight: '%d'}}, apiVersion: %s}\n", kind, name, hooks, weight, body)
}

func TestHelmHooks(t *testing.T) {
	rendered := hook("Job", "b", "pre-upgrade", 0) + hook("Job", "a", "pre-upgrade, pre-rollback", 0) + hook("Job", "z", "pre-install", -1) +
		hook("Job", "migrate", "post-install,pre-upgrade", 5) + hook("Job", "undo", "post-rollback", 0) + hook("Job", "wipe", "pre-delete", 0) +
		hook("Pod", "check", "test", 0) + hook("ConfigMap", "script", "test", 0) + hook("Job", "both", "post-upgrade,test-success", 9) +
		"---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {spec: {containers: [{name: a, image: 'example.com/app:1'}]}}}}"
	for helm, want := range map[string]string{
		"":            "z; b; a; migrate; Deployment; both; ClusterOperator",
		"hooks: true": "z install; a update,rollback; b update; migrate update; Deployment; undo rollback; migrate-post install; both update; ClusterOperator",
		"tests: true": "ConfigMap; z; b; a; migrate; Deployment; both; ClusterOperator; check always; both-test always",
	} {
		if _, got := withHelm(t, helm, rendered, "ConfigMap", "Pod", "Deployment", "ClusterOperator"); strings.Join(got, "; ") != want {
			t.Errorf("%q:\ngot  %s\nwant %s", helm, strings.Join(got, "; "), want)
		}
	}
}

func TestAMisspeltHookIsRefused(t *testing.T) {
	_, err := mustBuild(map[string]string{
		"release.yaml": header + "version: 1.0.0\ncomponents: [{name: app, namespace: app, helm: {hooks: true}}]", "app/all.yaml": hook("Job", "a", "pre-install,pre-upgrde", 0),
	}, nil)
	if got := fmt.Sprint(err); !strings.Contains(got, "app/all.yaml:2") || !strings.Contains(got, `"pre-upgrde" is not one`) {
		t.Errorf("got %v", err)
	}
}

func TestTheHooksOfRealCharts(t *testing.T) {
	for chart, want := range map[string][]string{
		"ingress-nginx": {"ingress-nginx-admission-create always", "Deployment", "ingress-nginx-admission-patch always"},
		"cert-manager":  {"Deployment", "cert-manager-startupapicheck install"},
	} {
		rendered, err := os.ReadFile(filepath.Join(testenv.Release(t, "addons-1.1.0"), chart, "all.yaml"))
		testenv.Must(t, err)
		// The stand-in for a registry reads no port.
		_, got := withHelm(t, "hooks: true, tests: true", strings.ReplaceAll(string(rendered), "127.0.0.1:5000", "example.com"), "Deployment")
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s: got %q", chart, got)
		}
	}
}

func TestTheTestOfANewChartBecomesAJob(t *testing.T) {
	dir := t.TempDir()
	helm := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), testenv.Helm(t), args...)
		cmd.Dir, cmd.Env = dir, append(testenv.HelmEnv(dir), "KUBECONFIG="+os.DevNull)
		out, err := cmd.Output()
		testenv.Must(t, err)
		return string(out)
	}
	helm("create", "shop")
	loaded, got := withHelm(t, "tests: true", helm("template", "shop", "shop", "--namespace", "app"), "Pod", "ClusterOperator")
	if !slices.Equal(got, []string{"ClusterOperator", "shop-test-connection always"}) {
		t.Fatalf("got %q", got)
	}
	var job batchv1.Job
	testenv.Must(t, yaml.UnmarshalStrict(find(t, loaded, "Job", "shop-test-connection").JSON(), &job))
	if pod := job.Spec.Template; *job.Spec.BackoffLimit != 0 || pod.Spec.RestartPolicy != corev1.RestartPolicyNever ||
		pod.Labels["app.kubernetes.io/name"] != "shop" || len(pod.Annotations) > 0 || !strings.Contains(pod.Spec.Containers[0].Image, "@sha256:") {
		t.Errorf("got %+v", job.Spec)
	}
}

func TestAnOperatorThatWouldIgnoreWhenJobsRunIsRefused(t *testing.T) {
	const crd = "0000_00_cluster-version-operator_01_updatesettings.crd.yaml"
	content, err := fs.ReadFile(install.FS(), crd)
	testenv.Must(t, err)
	earlier := fstest.MapFS{crd: {Data: bytes.ReplaceAll(content, []byte(" gates:"), []byte(" other:"))}}
	file, job := header+"version: 1.0.0\ncomponents: [{name: app, namespace: app, helm: {tests: true}}]", hook("Pod", "check", "test", 0)
	base, _ := load(t, map[string]string{"release.yaml": file, "app/a.yaml": job}, nil)
	spec, err := build.ParseSpec("release.yaml", []byte(file))
	testenv.Must(t, err)
	for name, in := range map[string]build.Input{
		"in the sources": {Operator: earlier, Spec: spec, Sources: fstest.MapFS{"app/a.yaml": {Data: []byte(job)}}},
		"inherited":      {Operator: earlier, From: base.FS()},
	} {
		if _, err := build.Build(context.Background(), in); err == nil || !strings.Contains(err.Error(), lint.OperatorIgnoresRun) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
