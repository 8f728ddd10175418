package installer

import (
	"bytes"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// ensureServingCert creates the certificate for metrics unless it exists. On OpenShift, the service CA does that.
func (in Installer) ensureServingCert(ctx context.Context) error {
	secrets := in.Cluster.Core.Secrets(names.Namespace)
	if _, err := secrets.Get(ctx, names.ServingCertSecret, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	// The CA's key is thrown away, so it vouches for this certificate alone.
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{
		Host: names.Operator + "." + names.Namespace + ".svc", MaxAge: 10 * 365 * 24 * time.Hour,
	})
	if err != nil {
		return err
	}
	ca := chain[bytes.LastIndex(chain, []byte("-----BEGIN")):]
	if _, err := secrets.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: names.ServingCertSecret}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key, "ca.crt": ca},
	}, metav1.CreateOptions{FieldManager: names.PluginFieldManager}); err != nil {
		return err
	}
	fmt.Fprintf(in.Out, "Created secret %q\n", names.Namespace+"/"+names.ServingCertSecret)
	return nil
}

// savePullSecret gives the logins to the operator, which pulls releases, and to the kubelet, which
// pulls the operator.
func (in Installer) savePullSecret(ctx context.Context, logins []byte) error {
	if logins == nil {
		return nil
	}
	options := metav1.ApplyOptions{FieldManager: names.PluginFieldManager, Force: true}
	for _, namespace := range []string{names.ConfigNamespace, names.Namespace} {
		secret := coreapply.Secret(names.PullSecret, namespace).WithType(corev1.SecretTypeDockerConfigJson).WithData(map[string][]byte{corev1.DockerConfigJsonKey: logins})
		if _, err := in.Cluster.Core.Secrets(namespace).Apply(ctx, secret, options); err != nil {
			return err
		}
		fmt.Fprintf(in.Out, "Saved secret %q\n", namespace+"/"+names.PullSecret)
	}
	account := coreapply.ServiceAccount(names.Operator, names.Namespace).WithImagePullSecrets(coreapply.LocalObjectReference().WithName(names.PullSecret))
	if _, err := in.Cluster.Core.ServiceAccounts(names.Namespace).Apply(ctx, account, options); err != nil {
		return err
	}
	// A pod takes its account's pull secrets when it is made, so one that lacked them must be made again.
	state, err := in.state(ctx)
	if err != nil {
		return err
	}
	for _, pod := range state.Pods {
		if pod.Status.Phase == corev1.PodPending && len(pod.Spec.ImagePullSecrets) == 0 {
			if err := in.Cluster.Core.Pods(names.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{}); err != nil {
				return err
			}
		}
	}
	return nil
}
