package ownership

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// rules is the policy for one object. Server-side apply alone keeps whatever others add; these are
// the places where it must not, and the places where what upstream wrote must outlive it.
type rules struct {
	// exact names subtrees that hold only what the manifest gives.
	exact [][]string
	// exactItems names lists that hold only the manifest's items, which others may fill in.
	exactItems [][]string
	// additive names what is not adopted from upstream, which never removed anything there.
	additive [][]string
	// whole names what upstream kept exact, which is all that is adopted from an untracked object.
	whole [][]string
	// fillable names what others may fill where the manifest has it empty. "*" is any key or item.
	fillable [][]string
}

func under(prefix []string, fields ...string) [][]string {
	paths := make([][]string, len(fields))
	for i, field := range fields {
		paths[i] = append(slices.Clone(prefix), field)
	}
	return paths
}

func rulesFor(object *unstructured.Unstructured) rules {
	r := rules{additive: append(under([]string{"metadata"}, "labels", "annotations", "finalizers"), []string{"status"})}
	kind := object.GroupVersionKind().GroupKind()
	if template := workload.TemplatePath(kind); template != nil {
		r.additive = append(r.additive, under(append(slices.Clone(template), "metadata"), "labels", "annotations")...)
		if kind != workload.Job { // Nobody can change a Job's template.
			pod := append(slices.Clone(template), "spec")
			r.whole = [][]string{pod, {"spec", "strategy"}}
			r.exact = under(pod, "containers", "initContainers", "volumes", "serviceAccountName", "serviceAccount", "securityContext", "hostNetwork", "hostPID", "hostIPC",
				"hostUsers", "dnsPolicy", "priority", "shareProcessNamespace", "automountServiceAccountToken", "terminationGracePeriodSeconds")
			r.exact = append(r.exact, []string{"spec", "paused"})
		}
		return r
	}
	switch kind.String() {
	case "ConfigMap":
		r.additive = append(r.additive, under(nil, "data", "binaryData")...)
		r.fillable = [][]string{{"data", "*"}, {"binaryData", "*"}}
	case "Secret":
		r.fillable = [][]string{{"data", "*"}}
	case "Endpoints", "EndpointSlice.discovery.k8s.io":
		r.fillable = under(nil, "subsets", "endpoints")
	case "PersistentVolumeClaim":
		r.fillable = under([]string{"spec"}, "volumeName")
	case "ServiceAccount":
		r.additive = append(r.additive, under(nil, "secrets", "imagePullSecrets")...)
		r.fillable = under(nil, "imagePullSecrets")
	case "Service":
		r.exact, r.exactItems = under([]string{"spec"}, "selector", "type"), [][]string{{"spec", "ports"}}
	case "Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io":
		r.exact = under(nil, "rules", "aggregationRule")
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		r.exact = under(nil, "subjects")
	case "ValidatingWebhookConfiguration.admissionregistration.k8s.io", "MutatingWebhookConfiguration.admissionregistration.k8s.io":
		r.exactItems, r.fillable = under(nil, "webhooks"), [][]string{{"webhooks", "*", "rules"}}
	case "SecurityContextConstraints.security.openshift.io":
		r.exact = under(nil, "users", "groups", "volumes", "allowedCapabilities", "defaultAddCapabilities", "allowedUnsafeSysctls", "allowedFlexVolumes", "seccompProfiles")
	default:
		if strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io") {
			r.whole = [][]string{{"spec"}}
		}
	}
	return r
}

// aggregating leaves a ClusterRole's rules to the controller that fills them.
func (r rules) aggregating(object *unstructured.Unstructured) rules {
	if object.GetKind() == "ClusterRole" && object.Object["aggregationRule"] != nil {
		r.exact = under(nil, "aggregationRule")
		r.additive = append(slices.Clone(r.additive), []string{"rules"})
	}
	return r
}

func within(path fieldpath.Path, prefixes [][]string) bool {
	return slices.ContainsFunc(prefixes, func(prefix []string) bool { return hasPrefix(path, prefix) })
}

func hasPrefix(path fieldpath.Path, prefix []string) bool {
	if len(path) < len(prefix) {
		return false
	}
	for i, name := range prefix {
		if path[i].FieldName == nil || *path[i].FieldName != name {
			return false
		}
	}
	return true
}

// guarded returns the fields of theirs that only we may own.
func (r rules) guarded(theirs, ours *fieldpath.Set) *fieldpath.Set {
	return filter(theirs, func(path fieldpath.Path) bool {
		for _, list := range r.exactItems {
			if len(path) > len(list) && hasPrefix(path, list) {
				return len(path) == len(list)+1 || !ours.Has(path[:len(list)+1])
			}
		}
		return within(path, r.exact)
	})
}

// inherited returns the fields of a predecessor that become ours, and so go when a release drops them.
func (r rules) inherited(fields *fieldpath.Set) *fieldpath.Set {
	return filter(fields, func(path fieldpath.Path) bool {
		last := path[len(path)-1].FieldName
		if last != nil && *last == "caBundle" {
			return false // Upstream copies injected bundles around, and so comes to own them.
		}
		// Owning a parent would remove what is kept below it.
		return !within(path, r.additive) && !slices.ContainsFunc(r.additive, func(kept []string) bool {
			return len(path) < len(kept) && hasPrefix(path, kept[:len(path)])
		})
	})
}
