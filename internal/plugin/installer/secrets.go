package installer

import (
	"bytes"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

const (
	pullSecret = "pull-secret"
)

// ensureServingCert does the part of OpenShift's service CA, unless someone else has.
func (c *Cluster) ensureServingCert(ctx context.Context) error {
	secrets := c.kube.CoreV1().Secrets(namespace)
	if existing, err := ifPresent(secrets.Get(ctx, names.ServingCertSecret, metav1.GetOptions{})); existing != nil || err != nil {
		return err
	}
	// The CA's key is thrown away, so it vouches for this certificate alone.
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{
		Host: operator + "." + namespace + ".svc", MaxAge: 10 * 365 * 24 * time.Hour,
	})
	if err != nil {
		return err
	}
	ca := chain[bytes.LastIndex(chain, []byte("-----BEGIN")):]
	if _, err := secrets.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: names.ServingCertSecret}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key, "ca.crt": ca},
	}, metav1.CreateOptions{FieldManager: fieldManager}); err != nil {
		return err
	}
	fmt.Fprintf(c.out, "Created secret %q\n", namespace+"/"+names.ServingCertSecret)
	return nil
}

// savePullSecret gives the logins to the operator, which pulls releases, and to the kubelet, which
// pulls the operator.
func (c *Cluster) savePullSecret(ctx context.Context, logins []byte) error {
	if logins == nil {
		return nil
	}
	options := metav1.ApplyOptions{FieldManager: fieldManager, Force: true}
	for _, in := range []string{"openshift-config", namespace} {
		secret := coreapply.Secret(pullSecret, in).WithType(corev1.SecretTypeDockerConfigJson).WithData(map[string][]byte{corev1.DockerConfigJsonKey: logins})
		if _, err := c.kube.CoreV1().Secrets(in).Apply(ctx, secret, options); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Saved secret %q\n", in+"/"+pullSecret)
	}
	account := coreapply.ServiceAccount(operator, namespace).WithImagePullSecrets(coreapply.LocalObjectReference().WithName(pullSecret))
	if _, err := c.kube.CoreV1().ServiceAccounts(namespace).Apply(ctx, account, options); err != nil {
		return err
	}
	// A pod takes its account's pull secrets when it is made, so one that lacked them must be made again.
	state, err := c.state(ctx)
	if err != nil {
		return err
	}
	for _, pod := range state.Pods {
		if pod.Status.Phase == corev1.PodPending && len(pod.Spec.ImagePullSecrets) == 0 {
			if err := c.kube.CoreV1().Pods(namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{}); err != nil {
				return err
			}
		}
	}
	return nil
}
