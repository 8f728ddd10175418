package metrics

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// Inputs watches the ConfigMaps that only the metrics need.
type Inputs struct {
	authentication, installer, manifests *watch.Source[*corev1.ConfigMap]
}

// Watch starts the watches. notify is called on each change, and must not block.
func Watch(hub *watch.Hub, notify func()) *Inputs {
	configMap := func(namespace, name string) *watch.Source[*corev1.ConfigMap] {
		spec := watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: namespace, Name: name}
		return watch.Start(hub, spec, watch.Typed[corev1.ConfigMap], func(watch.Key) { notify() })
	}
	return &Inputs{
		authentication: configMap(metav1.NamespaceSystem, "extension-apiserver-authentication"),
		installer:      configMap(names.ConfigNamespace, "openshift-install"),
		manifests:      configMap(names.ConfigNamespace, "openshift-install-manifests"),
	}
}

// ClientCA returns the PEM bundle to which client certificates must chain, or "".
func (in *Inputs) ClientCA() string {
	if found := in.authentication.One(); found != nil {
		return found.Data["client-ca-file"]
	}
	return ""
}

// Installer says what installed the cluster, which only OpenShift records.
func (in *Inputs) Installer() Installer {
	kind, found := "openshift-install", in.installer.One()
	if found == nil {
		if kind, found = "other", in.manifests.One(); found == nil {
			return Installer{}
		}
	}
	value := func(key string) string {
		if value, ok := found.Data[key]; ok {
			return value
		}
		return "<missing>"
	}
	return Installer{Type: kind, Version: value("version"), Invoker: value("invoker")}
}
