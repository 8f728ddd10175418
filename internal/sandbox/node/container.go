package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
)

const accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"

// command lays out the container's files, and returns the command that starts it.
func (p *pod) command(ctx context.Context, image image) (*exec.Cmd, error) {
	container := p.object.Spec.Containers[0]
	token, err := p.token(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.layOut(ctx, image, token); err != nil {
		return nil, err
	}
	env, err := p.environment(image)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(container.Command, container.Args)
	if len(container.Command) == 0 {
		args = slices.Concat(image.config.Entrypoint, container.Args)
	}
	if len(args) == 0 {
		return nil, errors.New("neither the container nor its image has a command")
	}
	for i, arg := range args {
		// The machine's network is not the pod's own, so "every address" becomes the pod's.
		if address, ok := strings.CutPrefix(arg, "--listen="); ok {
			if _, port, err := net.SplitHostPort(address); err == nil {
				args[i] = "--listen=" + net.JoinHostPort(p.ip, port)
			}
		}
	}
	cmd := &exec.Cmd{Path: args[0], Args: args, Env: env}
	if !path.IsAbs(cmd.Path) {
		cmd.Path = path.Join("/usr/bin", cmd.Path)
	}
	if !p.node.confined {
		return cmd, p.redirect(cmd, token)
	}
	user := ptr.Deref(p.object.Spec.SecurityContext, corev1.PodSecurityContext{}).RunAsUser
	Confine(cmd, p.root, int(ptr.Deref(user, 0)))
	return cmd, nil
}

// redirect points a process that sees the machine's root directory at the container's files.
func (p *pod) redirect(cmd *exec.Cmd, token string) error {
	cmd.Path = p.root + cmd.Path
	for i, arg := range cmd.Args {
		for _, mount := range p.object.Spec.Containers[0].VolumeMounts {
			if flag, value, _ := strings.Cut(arg, "="); strings.HasPrefix(value, mount.MountPath) {
				cmd.Args[i] = flag + "=" + p.root + value
			}
		}
	}
	kubeconfig := p.root + accountDir + "/kubeconfig"
	cmd.Env = append(cmd.Env, "PAYLOAD_OVERRIDE="+p.root, "KUBECONFIG="+kubeconfig)
	config := rest.AnonymousClientConfig(p.node.config)
	config.BearerToken = token
	return controlplane.WriteKubeconfig(kubeconfig, config)
}

func (p *pod) environment(image image) ([]string, error) {
	server, err := url.Parse(p.node.config.Host)
	if err != nil {
		return nil, err
	}
	env := append(slices.Clone(image.config.Env), "HOSTNAME="+p.object.Name)
	fields := map[string]string{"metadata.name": p.object.Name, "metadata.namespace": p.object.Namespace, "spec.nodeName": Name, "status.podIP": p.ip}
	for _, variable := range p.object.Spec.Containers[0].Env {
		value := variable.Value
		if from := variable.ValueFrom; from != nil {
			if value = fields[ptr.Deref(from.FieldRef, corev1.ObjectFieldSelector{}).FieldPath]; value == "" {
				return nil, fmt.Errorf("the sandbox does not support the source of variable %s", variable.Name)
			}
		}
		env = append(env, variable.Name+"="+value)
	}
	// These come last, so that no pod is sent to an API server outside the sandbox.
	return append(env, "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port()), nil
}

// token returns a token of the pod's service account, valid while the pod exists.
func (p *pod) token(ctx context.Context) (string, error) {
	accounts, name := p.node.kube.CoreV1().ServiceAccounts(p.object.Namespace), p.object.Spec.ServiceAccountName
	if name == "default" { // kube-controller-manager would have made it.
		if _, err := accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
			return "", err
		}
	}
	issued, err := accounts.CreateToken(ctx, name, &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: new(int64(365 * 24 * 3600)),
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: p.object.Name, UID: p.object.UID},
	}}, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return issued.Status.Token, nil
}

// layOut makes the container's root directory anew: its image, volumes and service account.
func (p *pod) layOut(ctx context.Context, image image, token string) error {
	if err := errors.Join(os.RemoveAll(p.root), image.link(p.root)); err != nil {
		return err
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, m := range p.object.Spec.Containers[0].VolumeMounts {
		// The API server has checked that there is one.
		volume := p.object.Spec.Volumes[slices.IndexFunc(p.object.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name })]
		files, err := p.content(ctx, volume)
		if err == nil {
			err = mount(root, m.MountPath, files, volume.EmptyDir != nil && !m.ReadOnly)
		}
		if err != nil {
			return fmt.Errorf("volume %s: %w", volume.Name, err)
		}
	}
	return mount(root, accountDir, map[string][]byte{"token": []byte(token), "ca.crt": p.node.config.CAData, "namespace": []byte(p.object.Namespace)}, false)
}

// content returns the files of a Secret or ConfigMap volume. Any other kind is empty.
func (p *pod) content(ctx context.Context, volume corev1.Volume) (map[string][]byte, error) {
	core, files := p.node.kube.CoreV1(), map[string][]byte{}
	var optional *bool
	var err error
	switch {
	case volume.Secret != nil:
		var secret *corev1.Secret
		if secret, err = core.Secrets(p.object.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{}); err == nil {
			files = secret.Data
		}
		optional = volume.Secret.Optional
	case volume.ConfigMap != nil:
		var configMap *corev1.ConfigMap
		if configMap, err = core.ConfigMaps(p.object.Namespace).Get(ctx, volume.ConfigMap.Name, metav1.GetOptions{}); err == nil {
			for key, value := range configMap.Data {
				files[key] = []byte(value)
			}
		}
		optional = volume.ConfigMap.Optional
	}
	if apierrors.IsNotFound(err) && ptr.Deref(optional, false) {
		err = nil
	}
	return files, err
}

func mount(root *os.Root, at string, files map[string][]byte, writable bool) error {
	dir := path.Join(".", at)
	errs := []error{root.RemoveAll(dir), root.MkdirAll(dir, 0o755)}
	if writable {
		errs = append(errs, root.Chmod(dir, 0o777))
	}
	for name, data := range files {
		errs = append(errs, root.WriteFile(path.Join(dir, name), data, 0o644))
	}
	return errors.Join(errs...)
}
