package lint_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

const (
	included = `include.release.openshift.io/self-managed-high-availability: "true"`
	listed   = "example.com/app@sha256:1111111111111111111111111111111111111111111111111111111111111111"
	unlisted = "example.com/app@sha256:2222222222222222222222222222222222222222222222222222222222222222"
)

// object returns a manifest whose body starts on line 4.
func object(apiVersion, kind, name, body string, annotations ...string) string {
	namespace, name, namespaced := strings.Cut(name, "/")
	if !namespaced {
		namespace, name = "", namespace
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %q, annotations: {%s}}\n%s\n",
		apiVersion, kind, name, namespace, strings.Join(append(annotations, included), ", "), body)
}

func configMap(name, body string, annotations ...string) string {
	return object("v1", "ConfigMap", name, body, annotations...)
}

// deployment has its container on line 8.
func deployment(container string) string {
	return object("apps/v1", "Deployment", "default/app", "spec:\n  template:\n    spec:\n      containers:\n      - "+container)
}

func operator(versions string, annotations ...string) string {
	return object("config.openshift.io/v1", "ClusterOperator", "app", "spec: {}\nstatus:\n  versions: ["+versions+"]\n"+
		"  relatedObjects: [{group: apps, resource: deployments, namespace: default, name: app}]", annotations...)
}

func webhook(fields string) string {
	return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "hook", "webhooks:\n- {name: hook.example.com, "+fields+"}")
}

func TestChecks(t *testing.T) {
	const pods = `rules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]`
	const self, reported = "{name: operator, version: 1.0.0}", `cvo.openshift.io/report: "true"`
	app := deployment("{name: app, readinessProbe: {}, image: " + listed + "}")
	crd := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", `spec: {group: example.com, scope: Cluster, names: {kind: Widget}, versions: [{name: v2, served: true,
  schema: {openAPIV3Schema: {type: object, description: "${DOC}", properties: {spec: {type: object, required: [size], properties: {size: {type: integer},
    free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}}]}`)
	widget := func(body string) string { return object("example.com/v2", "Widget", "w", body) }
	for name, c := range map[string]struct {
		files []string
		minor int
		want  []string
	}{
		"clean":              {files: []string{crd, widget("spec: {size: 1, free: {a: b}}"), app, operator(self+", {name: app, version: 2.0.0}", reported)}},
		"unknown capability": {files: []string{configMap("default/a", "", "capability.openshift.io/name: Console+Teleport")}, want: []string{`0:3 error annotation|"Teleport" is not a known capability`}},
		"removed API":        {files: []string{object("extensions/v1beta1", "Ingress", "default/a", "")}, want: []string{"0:1 error unserved-api|since Kubernetes 1.22; use networking.k8s.io/v1"}},
		"not yet removed":    {files: []string{object("batch/v1beta1", "CronJob", "default/a", "")}, minor: 24},
		"removed twice":      {files: []string{object("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema", "a", "")}, want: []string{"0:1 error unserved-api|use flowcontrol.apiserver.k8s.io/v1"}},
		"without a type":     {files: []string{object("autoscaling/v2beta2", "HorizontalPodAutoscaler", "default/a", "")}, want: []string{"0:1 error unserved-api|1.26; use autoscaling/v2"}},
		"too new":            {files: []string{object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "a", "")}, minor: 29, want: []string{"0:1 error unserved-api|only from Kubernetes 1.30"}},
		"CRD's version":      {files: []string{crd, object("example.com/v1", "Widget", "w", "")}, want: []string{"1:1 error unserved-api|use example.com/v2"}},
		"unknown field":      {files: []string{deployment("name: app\n        imagePolicy: x")}, want: []string{"0:9 error unknown-field|containers[0].imagePolicy"}},
		"wrong type":         {files: []string{deployment("name: app\n        env:\n        - {name: A, value: 1}")}, want: []string{"0:10 error wrong-type|env[0].value is of type number"}},
		"mistyped group": {files: []string{object("app/v1", "Deployment", "default/a", ""), object("rbac/v1", "ClusterRole", "a", ""), object("networking/v1", "Ingress", "default/a", "")},
			want: []string{"0:1 error unserved-api|use apps/v1", "1:1 error unserved-api|use rbac.authorization.k8s.io/v1", "2:1 error unserved-api|use networking.k8s.io/v1"}},
		"every wrong type": {files: []string{object("v1", "Service", "default/a", "spec:\n  selectr: {a: b}\n  ports:\n  - port: '80'\n  - port: '81'")},
			want: []string{"0:5 error unknown-field|spec.selectr", "0:7 error wrong-type|ports[0].port", "0:8 error wrong-type|ports[1].port"}},
		"bad quantity":     {files: []string{deployment("name: app\n        resources: {limits: {cpu: lots}}")}, want: []string{"0:9 error wrong-type|limits.cpu is malformed"}},
		"custom resource":  {files: []string{crd, widget("spec:\n  colour: red")}, want: []string{"1:4 error missing-field|spec.size", "1:5 error unknown-field|spec.colour"}},
		"no namespace":     {files: []string{configMap("a", "")}, want: []string{"0:3 error missing-field|metadata.namespace"}},
		"names":            {files: []string{configMap("My_App/Grüße", ""), object("rbac.authorization.k8s.io/v1", "ClusterRole", "'system:reader'", "")}, want: []string{"0:3 error name|its name", "0:3 error name|its namespace"}},
		"repeated key":     {files: []string{configMap("default/a", "data:\n  a: b\n  a: c")}, want: []string{`0:6 error duplicate|"a"`}},
		"repeated env":     {files: []string{deployment("name: app\n        env:\n        - name: A\n        - name: A")}, want: []string{"0:11 error duplicate|variable A"}},
		"repeated object":  {files: []string{configMap("default/a", ""), configMap("default/a", "data: {a: b}")}, want: []string{"1:1 error duplicate|0000_10_app_a.yaml:1"}},
		"twice in a file":  {files: []string{configMap("default/a", "") + "---\n" + configMap("default/a", "")}, want: []string{"0:6 error duplicate|already defined"}},
		"variants":         {files: []string{configMap("default/a", "", "release.openshift.io/feature-set: Default"), configMap("default/a", "data: {a: b}", "release.openshift.io/feature-set: TechPreviewNoUpgrade")}},
		"no profile":       {files: []string{"apiVersion: v1\nkind: Namespace\nmetadata: {name: a}"}, want: []string{"0:3 error no-profile|never applied"}},
		"bad feature set":  {files: []string{configMap("default/a", "", "release.openshift.io/feature-set: Preview")}, want: []string{"0:3 error annotation|Preview"}},
		"placeholders":     {files: []string{deployment("name: app\n        image: example.com/app:placeholder\n        args: [--v=0.0.1-snapshot]")}, want: []string{"0:9 error placeholder|app:placeholder", "0:10 error placeholder|0.0.1-snapshot"}},
		"whole variable":   {files: []string{configMap("default/a", "data:\n  a: ${A:=secret}")}, want: []string{"0:5 error variable|${A}"}},
		"encoded variable": {files: []string{object("v1", "Secret", "default/a", "data: {a: JHtLRVl9}")}, want: []string{"0:4 error variable|${KEY}"}},
		"script":           {files: []string{configMap("default/a", "data:\n  run: echo ${A} $(B)")}, want: []string{"0:5 warning variable|${A}"}},
		"webhook":          {files: []string{webhook(pods)}, want: []string{"0:5 error webhook|fails closed on pods"}},
		"wildcard webhook": {files: []string{webhook(`rules: [{apiGroups: ["*"], operations: ["*"], resources: ["*"]}]`)}, want: []string{"0:5 error webhook|configmaps"}},
		"fails open":       {files: []string{webhook(pods + ", failurePolicy: Ignore")}},
		"opt-in webhook":   {files: []string{webhook(pods + ", objectSelector: {matchLabels: {inject: \"true\"}}")}},
		"spares us":        {files: []string{webhook(pods + ", namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [openshift-cluster-version]}]}")}},
		"before its CRD":   {files: []string{widget("spec: {size: 1}"), crd}, want: []string{"0:2 error order|its CRD"}},
		"before namespace": {files: []string{configMap("app/a", ""), object("v1", "Namespace", "app", "")}, want: []string{"0:3 error order|its namespace"}},
		"operator first":   {files: []string{operator(self), app}, want: []string{`0:1 error cluster-operator|before deployment "default/app"`}},
		"no operator":      {files: []string{app, operator("{name: app, version: 2.0.0}")}, want: []string{"1:6 error cluster-operator|no entry named operator"}},
		"unlisted operand": {files: []string{app, operator(self + `, {name: app, version: "` + unlisted + `"}`)}, want: []string{"1:6 error operand-image|image-references lacks"}},
		"unmapped version": {files: []string{app, operator(self+", {name: app, version: 3.0.0}", reported)}, want: []string{"1:6 error operand-image|app=3.0.0"}},
		"no probe": {files: []string{deployment("{name: app, image: " + listed + "}"), operator(self+", {name: app, version: 2.0.0}", reported)},
			want: []string{"0:8 warning readiness-probe|no readinessProbe for app"}},
		"nothing runs it": {files: []string{deployment("{name: app, readinessProbe: {}, image: " + unlisted + "}"), operator(self+", {name: app, version: 2.0.0}", reported)},
			want: []string{"0:8 warning image|mirroring", "1:6 error operand-image|no workload"}},
		"one flaw hides no other": {files: []string{"a: b\nc: [", configMap("a", "")}, want: []string{"0:2 error unreadable|", "1:3 error missing-field|"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := lint.Run(release("", c.files...), lint.Options{KubernetesMinor: c.minor}).Findings
			expect(t, got, c.want...)
			if strings.Contains(fmt.Sprint(got), ":=secret") {
				t.Errorf("a variable's default is shown: %v", got)
			}
		})
	}
}

func fileName(i int) string { return fmt.Sprintf("release-manifests/0000_%d0_app_a.yaml", i+1) }

// release returns a payload with files at run levels 10, 20 and so on, in one component.
// metadata is that of release-metadata, and starts on line 2.
func release(metadata string, contents ...string) fstest.MapFS {
	files := fstest.MapFS{
		"manifests/.keep":                    {},
		"release-manifests/release-metadata": {Data: []byte(`{"kind": "cincinnati-metadata-v0", "version": "1.0.0", "metadata": {` + "\n" + metadata + "}}")},
		"release-manifests/image-references": {Data: []byte(`{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": "1.0.0"}, "spec": {"tags": [
			{"name": "app", "annotations": {"io.openshift.build.versions": "app=2.0.0"}, "from": {"kind": "DockerImage", "name": "` + listed + `"}}]}}`)},
	}
	for i, content := range contents {
		files[fileName(i)] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

// expect compares findings with "<file>:<line> <severity> <check>", then "|" and a part of the message.
// A file is given by its index, or else by its base name.
func expect(t *testing.T, got []lint.Finding, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(f lint.Finding, want string) bool {
		head, part, _ := strings.Cut(want, "|")
		file, rest, _ := strings.Cut(head, ":")
		if i, err := strconv.Atoi(file); err == nil {
			file = path.Base(fileName(i))
		}
		return file == path.Base(f.File) && rest == fmt.Sprintf("%d %s %s", f.Line, f.Severity, f.Check) && strings.Contains(f.Message, part)
	}) {
		t.Errorf("got %v\nwant %q", got, want)
	}
}

func TestSamplesAreClean(t *testing.T) {
	dirs, err := manifests.WriteAll(t.TempDir())
	testenv.Must(t, err)
	for _, dir := range dirs {
		if result := lint.Run(os.DirFS(dir), lint.Options{}); len(result.Findings) > 0 || result.Objects < 20 {
			t.Errorf("%s: %v", dir, result)
		}
	}
}

// TestOpenShift pins the sorts of error that lint finds in real payloads, and checks their lines.
// The end-to-end tests have an API server confirm those about fields.
func TestOpenShift(t *testing.T) {
	for _, name := range []string{"openshift-4.19", "openshift-4.20"} {
		dir := testenv.Release(t, name)
		var all []string
		for _, f := range lint.Run(os.DirFS(dir), lint.Options{}).Findings {
			if f.Severity != lint.Error {
				continue
			}
			all = append(all, f.String())
			source, err := os.ReadFile(dir + "/" + f.File)
			testenv.Must(t, err)
			line, key := strings.Split(string(source), "\n")[f.Line-1], ""
			switch f.Check {
			case "unknown-field":
				key = f.Path[len(f.Path)-1]
			case "duplicate":
				if err := json.NewDecoder(strings.NewReader(strings.TrimPrefix(f.Message, "key "))).Decode(&key); err != nil {
					t.Errorf("not a repeated key: %s", f)
				}
			case "missing-field", "no-profile":
			default:
				t.Errorf("an error of a new sort: %s", f)
			}
			if !strings.Contains(line, key) {
				t.Errorf("%s\nbut that line is %q", f, line)
			}
		}
		for _, want := range []string{
			"unknown field userNames", "unknown field spec.jobTemplate.spec.backOffLimit", `key "terminationMessagePolicy" already set`,
			`securitycontextconstraints "machine-api-termination-handler": it lacks the required allowedCapabilities`, `clusteroperator "dns": it lacks the required spec`,
		} {
			if name == "openshift-4.19" && !strings.Contains(strings.Join(all, "\n"), want) {
				t.Errorf("no error says %q", want)
			}
		}
	}
}
