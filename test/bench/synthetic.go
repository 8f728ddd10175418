package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// writeSynthetic writes a release of alike components over ten run levels, 28 objects to each, in
// about OpenShift's mix of kinds. A new version changes five objects of each.
func writeSynthetic(dir, version string, components int) error {
	files := map[string]string{
		"manifests/none":                     "",
		"release-manifests/release-metadata": fmt.Sprintf(`{"kind":"cincinnati-metadata-v0","version":%q}`, version),
		"release-manifests/image-references": fmt.Sprintf(`{"kind":"ImageStream","apiVersion":"image.openshift.io/v1","metadata":{"name":%q}}`, version),
	}
	for i := range components {
		name := fmt.Sprintf("c%03d", i)
		files[fmt.Sprintf("release-manifests/0000_%d_%s_all.yaml", 10+i%10, name)] = component(name, version)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func component(name, version string) string {
	var file strings.Builder
	add := func(apiVersion, kind, namespace, objectName, body string) {
		fmt.Fprintf(&file, "---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %q, annotations: {include.release.openshift.io/self-managed-high-availability: 'true'}}\n%s\n",
			apiVersion, kind, objectName, namespace, body)
	}
	const rbac = "rbac.authorization.k8s.io"
	add("v1", "Namespace", "", name, "")
	var properties strings.Builder
	for i := range 50 {
		fmt.Fprintf(&properties, "field%d: {type: string, description: %s}, ", i, strings.Repeat("words ", 40))
	}
	add("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "things."+name+".example.com", fmt.Sprintf(
		"spec: {group: %s.example.com, scope: Cluster, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true, "+
			"schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}]}", name, properties.String()))
	add(name+".example.com/v1", "Thing", "", "cluster", "spec: {field0: a}")
	add("v1", "ServiceAccount", name, "operator", "")
	for i := range 4 {
		for _, scope := range []struct{ kind, namespace string }{{"Role", name}, {"ClusterRole", ""}} {
			role := fmt.Sprintf("%s-%d", name, i)
			add(rbac+"/v1", scope.kind, scope.namespace, role, "rules: [{apiGroups: [''], resources: [pods, configmaps], verbs: [get, list, watch]}]")
			add(rbac+"/v1", scope.kind+"Binding", scope.namespace, role, fmt.Sprintf(
				"roleRef: {apiGroup: %s, kind: %s, name: %s}\nsubjects: [{kind: ServiceAccount, name: operator, namespace: %s}]", rbac, scope.kind, role, name))
		}
		add("v1", "ConfigMap", name, fmt.Sprint("config-", i), fmt.Sprintf("data: {version: %s, text: %s}", version, strings.Repeat("words ", 300)))
	}
	add("v1", "Secret", name, "key", "stringData: {key: value}")
	add("v1", "Service", name, "metrics", "spec: {clusterIP: None, ports: [{port: 443}]}")
	add("apps/v1", "Deployment", name, "operator", fmt.Sprintf("spec: {selector: {matchLabels: {app: operator}}, template: {metadata: {labels: {app: operator}}, "+
		"spec: {containers: [{name: operator, image: 'registry.example.com/%s:%s'}]}}}", name, version))
	add("config.openshift.io/v1", "ClusterOperator", "", name, fmt.Sprintf("status: {versions: [{name: operator, version: %s}]}", version))
	return file.String()
}
