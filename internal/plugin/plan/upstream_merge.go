package plan

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
)

// upstreamMerge returns the object that upstream's 4.20 operator would send to update a live one.
func upstreamMerge(live, desired *unstructured.Unstructured) *unstructured.Unstructured {
	live, desired = live.DeepCopy(), desired.DeepCopy()
	kind := live.GroupVersionKind().GroupKind()
	metadata := metadataRule(live.Object["metadata"], desired.Object["metadata"])
	merged := maps.Clone(live.Object)
	if merge, known := upstreamRules[kind]; known {
		merged = merge(live.Object, desired.Object).(map[string]any)
	} else if slices.Contains(likeOurs, kind) {
		if kind == kinds.SCC {
			desired.Object["allowPrivilegeEscalation"] = ifGiven(true, desired.Object["allowPrivilegeEscalation"])
		}
		merged = ownership.Merge(live, desired).Object
	} else {
		// Of any other kind it replaces whole top-level fields, and the metadata only if the rest differs.
		maps.Copy(merged, desired.Object)
		differs := len(diff(withoutMetadata(live.Object), withoutMetadata(desired.Object))) > 0
		if metadata = live.Object["metadata"]; differs {
			metadata = only(rules{"labels": exact, "annotations": exact, "ownerReferences": exact})(metadata, desired.Object["metadata"])
		}
		merged = only(rules{"status": exact})(merged, live.Object).(map[string]any)
	}
	merged["metadata"] = metadata
	return &unstructured.Unstructured{Object: merged}
}

func withoutMetadata(object map[string]any) *unstructured.Unstructured {
	object = maps.Clone(object)
	delete(object, "metadata")
	return &unstructured.Unstructured{Object: object}
}

// A rule gives a field's new value from the live one and the manifest's. nil is an absent field.
type (
	rule  func(live, want any) any
	rules map[string]rule
)

// likeOurs are the kinds for which upstream has rules of its own that are close to ours, which stand in for them.
var likeOurs = []schema.GroupKind{
	kinds.CRD, kinds.SCC, kinds.ValidatingWebhook, {Group: "image.openshift.io", Kind: "ImageStream"}, {Group: "operators.coreos.com", Kind: "OperatorGroup"},
}

// upstreamRules names the fields that upstream's operator updates. It neither adds, changes nor removes any other.
var upstreamRules = map[schema.GroupKind]rule{
	kinds.Deployment: inSpec(rules{"template": templateRule, "revisionHistoryLimit": ifGiven, "progressDeadlineSeconds": ifGiven, "replicas": orOne},
		"selector", "paused", "minReadySeconds", "strategy"),
	kinds.DaemonSet: inSpec(rules{"template": templateRule}, "selector"),
	kinds.Job:       inSpec(jobRules),
	kinds.CronJob: inSpec(rules{"jobTemplate": only(rules{"metadata": metadataRule, "spec": only(jobRules)})},
		"schedule", "timeZone", "suspend", "concurrencyPolicy", "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"),
	kinds.Service:            inSpec(rules{"ports": listBy("name", exact)}, "type", "selector"),
	kinds.ConfigMap:          only(rules{"data": addKeys, "binaryData": addKeys}),
	kinds.Namespace:          only(nil),
	kinds.ServiceAccount:     only(nil, "automountServiceAccountToken"),
	kinds.Role:               only(nil, "rules"),
	kinds.ClusterRole:        clusterRoleRule,
	kinds.RoleBinding:        bindingRule,
	kinds.ClusterRoleBinding: bindingRule,
}

var (
	metadataRule = only(rules{"labels": addKeys, "annotations": addKeys, "ownerReferences": addOwners})
	bindingRule  = only(rules{"roleRef": addKeys}, "subjects")
	jobRules     = rules{
		"template": templateRule, "parallelism": exact, "completions": exact, "activeDeadlineSeconds": exact, "backoffLimit": exact,
		"ttlSecondsAfterFinished": exact, "suspend": exact, "completionMode": exact, "podFailurePolicy": exact,
	}
	containersRule = listBy("name", only(rules{
		"image": ifGiven, "workingDir": ifGiven, "ports": listBy("name", exact), "volumeMounts": listBy("mountPath", exact),
		"securityContext": orNone(only(rules{"capabilities": orNone(only(rules{"add": addItems, "drop": addItems}))},
			"seLinuxOptions", "privileged", "runAsUser", "runAsNonRoot", "readOnlyRootFilesystem", "allowPrivilegeEscalation", "seccompProfile")),
	}, "command", "args", "env", "envFrom", "resources", "livenessProbe", "readinessProbe"))
	templateRule = only(rules{"metadata": metadataRule, "spec": only(rules{
		"containers": containersRule, "initContainers": containersRule, "volumes": listBy("name", exact), "nodeSelector": addKeys, "tolerations": addItems,
		"restartPolicy": ifGiven, "serviceAccountName": ifGiven, "priorityClassName": ifGiven, "affinity": ifGiven,
	}, "hostNetwork", "hostUsers", "securityContext", "priority", "shareProcessNamespace", "dnsPolicy", "terminationGracePeriodSeconds")})
)

func exact(_, want any) any { return want }

func ifGiven(live, want any) any {
	if want == nil {
		return live
	}
	return want
}

func orOne(_, want any) any { return ifGiven(int64(1), want) }

// orNone removes a field that the manifest lacks.
func orNone(merge rule) rule {
	return func(live, want any) any {
		if want == nil {
			return nil
		}
		return merge(live, want)
	}
}

// only changes the fields of a map that have a rule, and makes the others that are named exact.
func only(ruled rules, named ...string) rule {
	all := rules{}
	maps.Copy(all, ruled)
	for _, name := range named {
		all[name] = exact
	}
	return func(live, want any) any {
		fields, exists := live.(map[string]any)
		if !exists {
			return want
		}
		wanted, _ := want.(map[string]any)
		fields = maps.Clone(fields)
		for name, merge := range all {
			if fields[name] = merge(fields[name], wanted[name]); fields[name] == nil {
				delete(fields, name)
			}
		}
		return fields
	}
}

func inSpec(ruled rules, named ...string) rule { return only(rules{"spec": only(ruled, named...)}) }

// clusterRoleRule leaves the rules of an aggregated role to their controller.
func clusterRoleRule(live, want any) any {
	if want.(map[string]any)["aggregationRule"] != nil {
		return only(nil, "aggregationRule")(live, want)
	}
	return only(nil, "aggregationRule", "rules")(live, want)
}

func addKeys(live, want any) any {
	wanted, _ := want.(map[string]any)
	if len(wanted) == 0 {
		return live
	}
	return only(nil, slices.Collect(maps.Keys(wanted))...)(live, want)
}

func addItems(live, want any) any {
	return addMissing(live, want, func(a, b any) bool { return reflect.DeepEqual(a, b) })
}

func addOwners(live, want any) any { return addMissing(live, want, sameField("uid")) }

func addMissing(live, want any, same func(a, b any) bool) any {
	items, _ := live.([]any)
	wanted, _ := want.([]any)
	for _, item := range wanted {
		if !slices.ContainsFunc(items, func(other any) bool { return same(item, other) }) {
			items = append(slices.Clip(items), item)
			live = items
		}
	}
	return live
}

// listBy merges the items that have the same key, removes those that the manifest lacks, and puts new ones last.
func listBy(key string, merge rule) rule {
	same := sameField(key)
	return orNone(func(live, want any) any {
		items, _ := live.([]any)
		wanted, _ := want.([]any)
		var kept []any
		for _, item := range items {
			if i := slices.IndexFunc(wanted, func(other any) bool { return same(item, other) }); i >= 0 {
				kept = append(kept, merge(item, wanted[i]))
			}
		}
		return addMissing(kept, want, same)
	})
}

func sameField(name string) func(a, b any) bool {
	return func(a, b any) bool {
		first, _ := a.(map[string]any)
		second, _ := b.(map[string]any)
		return reflect.DeepEqual(first[name], second[name])
	}
}
