package capture

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/pinning"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	widgets = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
  type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {
  parts: {type: array, items: {type: object, properties: {id: {type: string}, colour: {type: string, default: red}}}}}}}}}}]}}`
	app = "{name: main, image: app"
)

func workload(kind, labels, spec, pod string) string {
	return fmt.Sprintf("apiVersion: apps/v1, kind: %s, spec: {%s selector: {matchLabels: {%s}}, template: {metadata: {labels: {%[3]s}}, spec: {%s}}}", kind, spec, labels, pod)
}

func deployment(pod string) string { return workload("Deployment", "app: a", "", pod) }

// webhook has no rules, and so is never called.
func webhook(fields string) string {
	return "apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: [{name: a.example.com, sideEffects: None, " +
		"admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: a}}, " + fields + "}]"
}

// TestSettings creates each live object in both of Helm's ways, since an update also claims the server's defaults.
func TestSettings(t *testing.T) {
	cluster, err := kube.New(testenv.ControlPlane(t).Config(controlplane.Admin))
	testenv.Must(t, err)
	create := func(document string, byApply bool) {
		testenv.Eventually(t, func() error {
			object, err := write.Locate(t.Context(), cluster, testenv.Manifest(t, document))
			live := testenv.Object(t, document)
			if live.SetNamespace(object.ID.Namespace); err == nil && byApply {
				_, err = object.Writer.Client.Apply(t.Context(), object.ID.Name, live, metav1.ApplyOptions{FieldManager: "helm"})
			} else if err == nil {
				_, err = object.Writer.Client.Create(t.Context(), live, metav1.CreateOptions{FieldManager: "helm"})
			}
			return err
		})
	}
	create(widgets, true)
	for i, c := range []struct{ name, parameters, manifest, live, want, warning string }{
		{name: "no difference but in spelling and defaults",
			manifest: deployment("containers: [" + app + ", resources: {limits: {cpu: 1000m}}}]"),
			live:     deployment("dnsPolicy: ClusterFirst, containers: [" + app + ", resources: {limits: {cpu: 1}}}]")},
		{name: "a sidecar",
			manifest: deployment("containers: [" + app + "}]"),
			live:     deployment("containers: [{name: side, image: 'side:1', ports: [{containerPort: 1}], readinessProbe: {httpGet: {port: 1}}}, " + app + "}]"),
			want:     `{"spec":{"template":{"spec":{"containers":[{"image":"side:1","name":"side","ports":[{"containerPort":1}],"readinessProbe":{"httpGet":{"port":1}}}]}}}}`,
			warning:  "has not signed"},
		{name: "what the release adds to a pod",
			manifest: deployment("priorityClassName: high, containers: [" + app + ", env: [{name: A}, {name: B}]}]"),
			live:     deployment("volumes: [{name: tmp, emptyDir: {}}], containers: [" + app + ", env: [{name: B}]}]"),
			want:     `{"spec":{"template":{"spec":{"containers":[{"env":[{"$patch":"delete","name":"A"}],"name":"main"}],"priorityClassName":null,"volumes":[{"emptyDir":{},"name":"tmp"}]}}}}`},
		{name: "a node selector that the release has empty",
			manifest: deployment("nodeSelector: {}, containers: [" + app + "}]"),
			live:     deployment("nodeSelector: {disk: ssd}, containers: [" + app + "}]"),
			want:     `{"spec":{"template":{"spec":{"nodeSelector":{"disk":"ssd"}}}}}`},
		{name: "another strategy",
			manifest: workload("Deployment", "app: a", "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2}},", "containers: ["+app+"}]"),
			live:     workload("Deployment", "app: a", "strategy: {type: Recreate},", "containers: ["+app+"}]"),
			want:     `{"spec":{"strategy":{"rollingUpdate":null,"type":"Recreate"}}}`},
		{name: "immutable fields",
			manifest: workload("StatefulSet", "app: a", "volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],", "containers: ["+app+"}]"),
			live:     workload("StatefulSet", "app: b", "volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 9Gi}}}}],", "containers: ["+app+"}]"),
			want: `{"spec":{"selector":{"matchLabels":{"app":"b"}},"template":{"metadata":{"labels":{"app":"b"}}},` +
				`"volumeClaimTemplates":[{"metadata":{"name":"d"},"spec":{"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"9Gi"}}}}]}}`},
		{name: "a Service with what the server has allocated",
			manifest: "apiVersion: v1, kind: Service, spec: {ports: [{name: a, port: 80}]}",
			live:     "apiVersion: v1, kind: Service, spec: {type: NodePort, ports: [{name: a, port: 80}]}",
			want:     `{"spec":{"type":"NodePort"}}`},
		{name: "host ports, which the operator spells out",
			manifest: deployment("hostNetwork: true, containers: [" + app + ", ports: [{containerPort: 1}]}]"),
			live:     deployment("hostNetwork: true, containers: [" + app + ", ports: [{containerPort: 1}]}]")},
		{name: "a webhook, which the builder keeps out of the operator's namespace",
			manifest: webhook("namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [" + names.Namespace + "]}]}"),
			live:     webhook("timeoutSeconds: 3"),
			want:     `{"webhooks":[{"name":"a.example.com","timeoutSeconds":3}]}`},
		{name: "a custom resource",
			manifest: "apiVersion: example.com/v1, kind: Widget, spec: {size: 1, parts: [{id: a}]}",
			live:     "apiVersion: example.com/v1, kind: Widget, spec: {parts: [{id: a}, {id: b}, {id: c, colour: blue}]}",
			want:     `{"spec":{"parts":[{"id":"a"},{"id":"b"},{"colour":"blue","id":"c"}],"size":null}}`},
		{name: "a Secret", parameters: `{"name": "p", "type": "string", "default": "x"}`,
			manifest: "apiVersion: v1, kind: Secret, stringData: {same: a, tls.key: '${cvo.p}', new: a}",
			live:     "apiVersion: v1, kind: Secret, stringData: {same: a, tls.key: secret}, data: {extra: c2VjcmV0}",
			want:     `data.extra data["tls.key"]`, warning: "the release adds the key new"},
		{name: "a password in a URL",
			manifest: deployment("containers: [" + app + ", args: [a]}]"),
			live:     deployment("containers: [" + app + ", args: ['a://u:secret@h'], env: [{name: DB, value: 'db://u:secret@h'}]}]"),
			want: `{"spec":{"template":{"spec":{"containers":[{"env":[{"name":"DB"}],"name":"main"}]}}}} ` +
				`spec.template.spec.containers[name="main"].args spec.template.spec.containers[name="main"].env[name="DB"].value`},
		{name: "one port number with two protocols",
			manifest: "apiVersion: v1, kind: Service, spec: {ports: [{name: t, port: 53}]}",
			live:     "apiVersion: v1, kind: Service, spec: {ports: [{name: u, port: 53, protocol: UDP}, {name: t, port: 53}]}",
			want:     `{"spec":{"ports":[{"name":"u","port":53,"protocol":"UDP"}]}}`},
		{name: "a list that has grown around a parameter", parameters: `{"name": "host", "type": "string"}`,
			manifest: "apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {rules: [{host: 'www.${cvo.host}'}]}",
			live:     "apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {rules: [{host: www.a.b}, {host: c.d}]}",
			want:     `host="a.b" {"spec":{"rules":[{"host":"www.a.b"},{"host":"c.d"}]}}`, warning: "no longer follows"},
		{name: "a Secret within another object",
			manifest: "apiVersion: example.com/v1, kind: Widget, spec: {items: [{kind: Secret, data: {a: given}}]}",
			live:     "apiVersion: example.com/v1, kind: Widget, spec: {items: [{kind: Secret, data: {a: secret}}]}",
			want:     "spec.items"},
		{name: "parameters within text", parameters: `{"name": "host", "type": "string"}, {"name": "port", "type": "integer", "default": 1}, {"name": "tls", "type": "boolean", "default": true}`,
			manifest: `apiVersion: v1, kind: ConfigMap, data: {url: 'http://${cvo.host}:${cvo.port}/', tls: '${cvo.tls:text}'}`,
			live:     `apiVersion: v1, kind: ConfigMap, data: {url: 'http://a.b:80/', tls: 'true'}`,
			want:     `host="a.b" port=80`},
		{name: "a file in which another line differs too", parameters: `{"name": "host", "type": "string"}`,
			manifest: `apiVersion: v1, kind: ConfigMap, data: {file: "a=1\nhost=${cvo.host}\n", plain: "a\nb\n"}`,
			live:     `apiVersion: v1, kind: ConfigMap, data: {file: "host=a.b\n", plain: "a\nb\n"}`,
			want:     `host="a.b" {"data":{"file":"host=a.b\n"}}`, warning: "no longer follows"},
		{name: "places that disagree", parameters: `{"name": "p", "type": "string", "default": "x", "maxLength": 1}`,
			manifest: "apiVersion: v1, kind: ConfigMap, data: {a: '${cvo.p}', b: '${cvo.p}', c: '${cvo.p}', d: '${cvo.p}'}",
			live:     "apiVersion: v1, kind: ConfigMap, data: {a: k, b: z, c: z, d: too-long}",
			want:     `p="z" {"data":{"a":"k","d":"too-long"}}`, warning: "no longer follows"},
		{name: "a required list", parameters: `{"name": "ports", "type": "list"}`,
			manifest: deployment("containers: [" + app + ", ports: '${cvo.ports}'}]"),
			live:     deployment("containers: [" + app + ", ports: [{containerPort: 1}]}]"),
			want:     `ports=[{"containerPort":1}]`},
	} {
		for _, byApply := range []bool{false, true} {
			document := func(fields string) string {
				return fmt.Sprintf("{metadata: {name: o%d-%t, namespace: default}, %s}", i, byApply, fields)
			}
			create(document(c.live), byApply)
			manifests := []*payload.Manifest{testenv.Manifest(t, document(c.manifest))}
			result, err := Settings(t.Context(), Input{
				Release:  &payload.Release{Manifests: manifests, Extensions: map[string]string{names.DeclarationsKey: fmt.Sprintf(`{"apiVersion": %q, "parameters": [%s]}`, names.APIVersion, c.parameters)}},
				Selected: manifests, Applied: manifests, Cluster: cluster, Images: &pinning.Resolver{Cluster: cluster},
			})
			warnings := strings.Join(result.Warnings, "\n")
			if got := summary(result); err != nil || got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%s, by apply %t: error %v, warnings %q\n got %s\nwant %s", c.name, byApply, err, warnings, got, c.want)
			}
		}
	}
}

func summary(result Result) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(result.Settings.Parameters)) {
		parts = append(parts, name+"="+string(result.Settings.Parameters[name]))
	}
	for _, patch := range result.Settings.Patches {
		parts = append(parts, string(patch.Patch))
	}
	for _, ignored := range result.Settings.IgnoredFields {
		parts = append(parts, ignored.Paths...)
	}
	return strings.Join(parts, " ")
}
