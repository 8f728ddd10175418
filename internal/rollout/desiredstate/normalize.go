package desiredstate

import (
	"encoding/base64"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// normalize removes what we must not claim, and adds what upstream's Go types would. It works on
// the manifest as written: a round trip through a Go type would add empty fields to fight over.
func normalize(object *unstructured.Unstructured) error {
	fields := object.Object
	delete(fields, "status")
	for _, name := range []string{"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "generation", "managedFields", "resourceVersion", "selfLink", "uid"} {
		unstructured.RemoveNestedField(fields, "metadata", name)
	}
	// A manifest that was saved from a cluster has the counters of the workload controllers.
	for _, name := range []string{workload.RevisionAnnotation, appsv1.DeprecatedTemplateGeneration} {
		unstructured.RemoveNestedField(fields, "metadata", "annotations", name)
	}
	kind := object.GroupVersionKind().GroupKind()
	if !kinds.IsCustom(kind) && kind != kinds.CRD {
		dropNulls(fields)
	} else {
		dropNulls(fields["metadata"]) // Elsewhere a schema may give null a meaning.
		dropNullFields(fields)
	}

	if template := kinds.Of(kind).PodTemplate; template != nil {
		pod, _, _ := unstructured.NestedFieldNoCopy(fields, slices.Concat(template, []string{"spec"})...)
		aliasServiceAccount(pod)
		fillHostPorts(object, pod)
	}

	for _, path := range kinds.Of(kind).CABundles {
		dropEmptyBundle(fields, path)
	}

	switch kind {
	case kinds.Secret:
		return foldStringData(fields)
	case kinds.ClusterRole:
		if fields["aggregationRule"] != nil {
			delete(fields, "rules")
		}
	case kinds.ClusterOperator:
		fields["spec"] = map[string]any{}
	case kinds.SCC:
		fill(fields, false, "allowHostDirVolumePlugin", "allowHostIPC", "allowHostNetwork", "allowHostPID", "allowHostPorts", "allowPrivilegedContainer", "readOnlyRootFilesystem")
		fill(fields, nil, "allowedCapabilities", "defaultAddCapabilities", "priority", "requiredDropCapabilities", "volumes")
	}
	return nil
}

// aliasServiceAccount sets both names of a pod's service account. The server fills each from the
// other, so the one that we did not own would bring back a value that a release changed or dropped.
func aliasServiceAccount(pod any) {
	fields, _ := pod.(map[string]any)
	for _, name := range []string{"serviceAccountName", "serviceAccount"} {
		if account, _ := fields[name].(string); account != "" {
			fields["serviceAccountName"], fields["serviceAccount"] = account, account
			return
		}
	}
}

// fillHostPorts gives a pod on the host's network the host ports that the server would give it.
// Upstream writes them into the template, so leaving them out would restart the pod at takeover.
func fillHostPorts(object *unstructured.Unstructured, pod any) {
	if fields, _ := pod.(map[string]any); fields["hostNetwork"] != true {
		return
	}
	for _, container := range workload.Containers(object) {
		for _, port := range workload.Maps(container, "ports") {
			if number := port["containerPort"]; number != nil {
				fill(port, number, "hostPort")
			}
		}
	}
}

func fill(fields map[string]any, value any, names ...string) {
	for _, name := range names {
		if fields[name] == nil {
			fields[name] = value
		}
	}
}

func dropNullFields(fields map[string]any) {
	for name, child := range fields {
		if child == nil {
			delete(fields, name)
		}
	}
}

// dropNulls removes null fields. A null in a map of strings stays, as the empty string that the
// server would make of it.
func dropNulls(value any) {
	switch v := value.(type) {
	case map[string]any:
		dropNullFields(v)
		for name, child := range v {
			if entries, ok := child.(map[string]any); ok && isStringMap(name) {
				for key := range entries {
					fill(entries, "", key)
				}
			}
			dropNulls(child)
		}
	case []any:
		for _, item := range v {
			dropNulls(item)
		}
	}
}

func isStringMap(name string) bool {
	switch name {
	case "labels", "annotations", "data", "stringData", "matchLabels", "nodeSelector":
		return true
	}
	return false
}

// dropEmptyBundle leaves a CA bundle to its injector if the manifest has only a placeholder:
// nothing, or the encoded line break that scaffolding tools write.
func dropEmptyBundle(fields map[string]any, path kinds.Path) {
	if i := slices.Index(path, "*"); i >= 0 {
		for _, item := range workload.Maps(fields, path[:i]...) {
			dropEmptyBundle(item, path[i+1:])
		}
	} else if bundle, found, _ := unstructured.NestedFieldNoCopy(fields, path...); found && (bundle == nil || bundle == "" || bundle == "Cg==") {
		unstructured.RemoveNestedField(fields, path...)
	}
}

// foldStringData moves a Secret's stringData into data. The server does the same, but only after it
// has recorded owners, so a key that a later release drops would stay. Values are checked here
// because the server's complaint would quote them.
func foldStringData(fields map[string]any) error {
	data := map[string]any{}
	for _, section := range []string{"data", "stringData"} {
		entries, ok := fields[section].(map[string]any)
		if !ok && fields[section] != nil {
			return fmt.Errorf("%s is not a map", section)
		}
		for key, value := range entries {
			content, ok := value.(string)
			if !ok {
				return fmt.Errorf("%s[%q] is not text", section, redact.Key(key))
			}
			if section == "stringData" {
				content = base64.StdEncoding.EncodeToString([]byte(content))
			} else if _, err := base64.StdEncoding.DecodeString(content); err != nil {
				return fmt.Errorf("data[%q] is not base64", redact.Key(key))
			}
			data[key] = content
		}
		delete(fields, section)
	}
	if len(data) > 0 {
		fields["data"] = data
	}
	return nil
}
