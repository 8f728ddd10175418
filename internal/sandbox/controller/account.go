package controller

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// DefaultAccount is the service account that kube-controller-manager makes in every namespace.
const DefaultAccount = "default"

// Account returns the name of a pod's service account.
func Account(spec corev1.PodSpec) string { return cmp.Or(spec.ServiceAccountName, DefaultAccount) }
