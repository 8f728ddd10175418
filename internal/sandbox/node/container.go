package node

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
)

// command returns the command that starts the container, whose files have been laid out. With args,
// it runs those in the container instead.
func (p *pod) command(image image, args []string) (*exec.Cmd, error) {
	container := p.object.Spec.Containers[0]
	user, err := userOf(p.object.Spec, image.config.User)
	if err := errors.Join(err, unsupported(p.object.Spec)); err != nil {
		return nil, err
	}
	env, err := p.environment(image)
	if err != nil {
		return nil, err
	}
	switch args = slices.Clone(args); {
	case len(args) > 0:
	case len(container.Command) > 0:
		args = slices.Concat(container.Command, container.Args)
	default:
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
		return cmd, p.redirect(cmd)
	}
	Confine(cmd, p.root, user)
	return cmd, nil
}

// redirect points a process that sees the machine's root directory at the container's files.
func (p *pod) redirect(cmd *exec.Cmd) error {
	cmd.Path = p.root + cmd.Path
	for i, arg := range cmd.Args {
		for _, mount := range p.object.Spec.Containers[0].VolumeMounts {
			if flag, value, _ := strings.Cut(arg, "="); strings.HasPrefix(value, mount.MountPath) {
				cmd.Args[i] = flag + "=" + p.root + value
			}
		}
	}
	// The kubeconfig has only what the pod's volumes gave it, so a pod without a token is nobody.
	token, _ := os.ReadFile(path.Join(p.root, accountDir, corev1.ServiceAccountTokenKey))
	ca, _ := os.ReadFile(path.Join(p.root, accountDir, corev1.ServiceAccountRootCAKey))
	kubeconfig := p.root + "/kubeconfig"
	cmd.Env = append(cmd.Env, "PAYLOAD_OVERRIDE="+p.root, "KUBECONFIG="+kubeconfig)
	return controlplane.WriteKubeconfig(kubeconfig, &rest.Config{Host: p.node.config.Host, BearerToken: string(token), TLSClientConfig: rest.TLSClientConfig{CAData: ca}})
}

func (p *pod) environment(image image) ([]string, error) {
	server, err := url.Parse(p.node.config.Host)
	if err != nil {
		return nil, err
	}
	env := append(slices.Clone(image.config.Env), "HOSTNAME="+p.object.Name)
	for _, variable := range p.object.Spec.Containers[0].Env {
		value := variable.Value
		if from := variable.ValueFrom; from != nil {
			var ok bool
			if value, ok = p.field(from.FieldRef); !ok {
				return nil, fmt.Errorf("the sandbox does not support the source of variable %s", variable.Name)
			}
		}
		env = append(env, variable.Name+"="+value)
	}
	// These come last, so that no pod is sent to an API server outside the sandbox.
	return append(env, "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port()), nil
}

// field returns one of the pod's fields for the downward API, and whether the sandbox knows it.
func (p *pod) field(selector *corev1.ObjectFieldSelector) (string, bool) {
	value, ok := map[string]string{
		"metadata.name": p.object.Name, "metadata.namespace": p.object.Namespace, "metadata.uid": string(p.object.UID),
		"spec.nodeName": Name, "spec.serviceAccountName": p.object.Spec.ServiceAccountName, "status.podIP": p.ip,
	}[ptr.Deref(selector, corev1.ObjectFieldSelector{}).FieldPath]
	return value, ok
}
