package client

import (
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// VersionSpec selects the ClusterVersion.
func VersionSpec() watch.Spec {
	return watch.Spec{Resource: clusterconfig.Resource("clusterversions"), Name: names.ClusterVersion}
}

// DeploymentSpec selects the operator's Deployment.
func DeploymentSpec() watch.Spec {
	return watch.Spec{Resource: appsv1.SchemeGroupVersion.WithResource("deployments"), Namespace: names.Namespace, Name: names.Operator}
}

// PodsSpec selects the operator's pods.
func PodsSpec() watch.Spec {
	return watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("pods"), Namespace: names.Namespace, Labels: "k8s-app=" + names.Operator}
}

// LeaseSpec selects the operator's Lease.
func LeaseSpec() watch.Spec {
	return watch.Spec{Resource: coordinationv1.SchemeGroupVersion.WithResource("leases"), Namespace: names.Namespace, Name: names.ClusterVersion}
}

// FlagsSpec selects the flags that are added to the operator's.
func FlagsSpec() watch.Spec { return configMapSpec(names.FlagsConfigMap) }

// RecordSpec selects the progress record.
func RecordSpec() watch.Spec { return configMapSpec(progress.Name) }

func operatorsSpec() watch.Spec {
	return watch.Spec{Resource: clusterconfig.Resource("clusteroperators")}
}

func settingsSpec() watch.Spec { return watch.Spec{Resource: settings.Resource(), Name: settings.Name} }

func configMapSpec(name string) watch.Spec {
	return watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: names.Namespace, Name: name}
}
