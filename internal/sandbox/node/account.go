package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controller"
)

const (
	accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"
	// rootCAName is the ConfigMap with the API server's CA, which kube-controller-manager keeps in every namespace.
	rootCAName = "kube-root-ca.crt"
)

// admit does for a new pod what the ServiceAccount admission plugin would, which is off in the sandbox.
func (n *Node) admit(ctx context.Context, spec *corev1.PodSpec) error {
	spec.ServiceAccountName = controller.Account(*spec)
	accounts := n.kube.CoreV1().ServiceAccounts(n.namespace)
	account, err := accounts.Get(ctx, spec.ServiceAccountName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && spec.ServiceAccountName == controller.DefaultAccount { // kube-controller-manager would have made it.
		account, err = accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: spec.ServiceAccountName}}, metav1.CreateOptions{})
	}
	if err != nil {
		return fmt.Errorf("pods are forbidden: %w", err)
	}
	automount(spec, account)
	return nil
}

// constrain gives a pod a user, as OpenShift does under the security context constraint that our manifest names.
func constrain(pod *corev1.Pod) {
	if container := &pod.Spec.Containers[0]; pod.Annotations["openshift.io/required-scc"] == "hostnetwork-v2" {
		container.SecurityContext = cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
		container.SecurityContext.RunAsUser = new(int64(1000650000))
	}
}

// automount gives a pod its account's token, unless the pod or else the account declines it, or the
// container has a volume of its own in that place.
func automount(spec *corev1.PodSpec, account *corev1.ServiceAccount) {
	const name = "kube-api-access-sandbox"
	container := &spec.Containers[0]
	wanted := cmp.Or(spec.AutomountServiceAccountToken, account.AutomountServiceAccountToken, new(true))
	if !*wanted || slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == accountDir }) {
		return
	}
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: accountDir, ReadOnly: true})
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: corev1.ServiceAccountTokenKey}},
			{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: rootCAName}}},
			{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
				{Path: corev1.ServiceAccountNamespaceKey, FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}},
			}}},
		},
	}}})
}

// token returns a token of the pod's service account. It is never rotated, so it is valid while the pod exists.
func (p *pod) token(ctx context.Context, audience string) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: new(int64(365 * 24 * 3600)),
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: p.object.Name, UID: p.object.UID},
	}}
	if audience != "" {
		request.Spec.Audiences = []string{audience}
	}
	issued, err := p.node.kube.CoreV1().ServiceAccounts(p.object.Namespace).CreateToken(ctx, p.object.Spec.ServiceAccountName, request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return issued.Status.Token, nil
}
