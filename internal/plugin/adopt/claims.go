// Package adopt ends the claims that Helm and kubectl have on the objects of a release.
package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// The marks that Helm puts on the objects of a release.
const (
	helmNameAnnotation      = "meta.helm.sh/release-name"
	helmNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel          = "app.kubernetes.io/managed-by"
)

// Claim is what other tools have on a live object.
type Claim struct {
	// HelmRelease is the NAMESPACE/NAME that Helm's annotations give.
	HelmRelease string
	// Helm and Kubectl are set if that tool has marked the object, or owns fields of it.
	Helm, Kubectl bool
	// Managers are their field managers.
	Managers []string
	// Controller names a GitOps controller that has marked the object. Adoption cannot end its claim.
	Controller string
}

// ClaimOn reads a live object's marks and managed fields.
func ClaimOn(live *unstructured.Unstructured) (c Claim) {
	annotations, labels := live.GetAnnotations(), live.GetLabels()
	if name := annotations[helmNameAnnotation]; name != "" {
		c.Helm, c.HelmRelease = true, annotations[helmNamespaceAnnotation]+"/"+name
	}
	_, c.Kubectl = annotations[corev1.LastAppliedConfigAnnotation]
	for _, managed := range live.GetManagedFields() {
		switch manager := managed.Manager; {
		case managed.Subresource != "", slices.Contains(c.Managers, manager):
		case isHelm(manager, c.HelmRelease != ""):
			c.Helm, c.Managers = true, append(c.Managers, manager)
		case manager == "kubectl", strings.HasPrefix(manager, "kubectl-") && manager != names.PluginFieldManager:
			c.Kubectl, c.Managers = true, append(c.Managers, manager)
		}
	}
	switch {
	case annotations["argocd.argoproj.io/tracking-id"] != "":
		c.Controller = "Argo CD"
	case labels["helm.toolkit.fluxcd.io/name"] != "", labels["kustomize.toolkit.fluxcd.io/name"] != "":
		c.Controller = "Flux"
	}
	return c
}

// isHelm reports whether a field manager is Helm's. Helm names it after its program's file. Early versions
// of Helm 3 and programs that embed Helm use other names, which count only on an object that Helm has marked.
func isHelm(manager string, marked bool) bool {
	return slices.Contains([]string{"helm", "helm3", "helm4"}, strings.TrimSuffix(manager, ".exe")) ||
		marked && (manager == "Go-http-client" || strings.Contains(manager, "helm"))
}

// Tools names those whose claim adoption ends.
func (c Claim) Tools() (tools []string) {
	if c.HelmRelease != "" {
		tools = append(tools, "Helm release "+c.HelmRelease)
	} else if c.Helm {
		tools = append(tools, "Helm")
	}
	if c.Kubectl {
		tools = append(tools, "kubectl")
	}
	return tools
}

// Unclaimed returns a copy of a live object as it is once the claims on it have ended. Only its own
// metadata differs, so selectors and pod templates keep their labels.
func Unclaimed(live *unstructured.Unstructured, m *payload.Manifest) (*unstructured.Unstructured, error) {
	claim, object := ClaimOn(live), live.DeepCopy()
	if len(claim.Tools()) == 0 {
		return object, nil
	}
	given, err := m.Object()
	if err != nil {
		return nil, err
	}
	for _, key := range []string{helmNameAnnotation, helmNamespaceAnnotation, corev1.LastAppliedConfigAnnotation} {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", key)
	}
	// A release that was rendered from a chart may have this label itself.
	if live.GetLabels()[managedByLabel] == "Helm" && given.GetLabels()[managedByLabel] != "Helm" {
		unstructured.RemoveNestedField(object.Object, "metadata", "labels", managedByLabel)
	}
	if len(claim.Managers) > 0 {
		entries, err := ownership.HandOver(live, claim.Managers)
		if err != nil {
			return nil, err
		}
		object.SetManagedFields(entries)
	}
	return object, nil
}

// endClaims makes a manifest's object Unclaimed, in one write. It reports whether there was a claim.
func endClaims(ctx context.Context, cluster *kube.Client, m *payload.Manifest) (ended bool, err error) {
	resource, err := cluster.AnyVersion(ctx, m.GVK())
	if err != nil {
		return false, err
	}
	object, err := write.At(cluster, resource, m)
	if err != nil {
		return false, err
	}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := object.Get(ctx)
		if ended = live != nil && len(ClaimOn(live).Tools()) > 0; !ended {
			return err
		}
		patch, err := unclaimPatch(live, m)
		if err == nil {
			_, err = object.Writer.Client.Patch(ctx, m.ID.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
		}
		return err
	})
	if err != nil {
		return false, fmt.Errorf("taking over %s: %w", m.ID, err)
	}
	return ended, nil
}

// unclaimPatch returns a merge patch that holds only while the object stays as it is.
func unclaimPatch(live *unstructured.Unstructured, m *payload.Manifest) ([]byte, error) {
	after, err := Unclaimed(live, m)
	if err != nil {
		return nil, err
	}
	removed := func(before, after map[string]string) map[string]*string {
		gone := map[string]*string{}
		for key := range maps.Keys(before) {
			if _, kept := after[key]; !kept {
				gone[key] = nil
			}
		}
		return gone
	}
	type metadata struct {
		ResourceVersion string                      `json:"resourceVersion"`
		Labels          map[string]*string          `json:"labels,omitempty"`
		Annotations     map[string]*string          `json:"annotations,omitempty"`
		ManagedFields   []metav1.ManagedFieldsEntry `json:"managedFields,omitempty"`
	}
	return json.Marshal(map[string]metadata{"metadata": {
		live.GetResourceVersion(), removed(live.GetLabels(), after.GetLabels()), removed(live.GetAnnotations(), after.GetAnnotations()), after.GetManagedFields(),
	}})
}
