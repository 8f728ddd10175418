package installer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/startflags"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// podSecurityLabel says which pods a namespace admits. Only "privileged" admits one on the host's network.
const podSecurityLabel = "pod-security.kubernetes.io/enforce"

// Network says which network the operator's pod is on. The zero value keeps what the cluster has.
type Network struct {
	// Host chooses the host's network over the pods'.
	Host *bool
	// APIServers are the HOST:PORT that the operator uses there. They default to what the cluster tells.
	APIServers []string
}

// Profile returns the profile that the operator is to run with. Each operator passes its own on to the
// next, which is how the choice of network lasts through updates.
func (in Installer) Profile(ctx context.Context, network Network) (string, error) {
	if network.Host == nil {
		namespace, err := in.Cluster.Core.Namespaces().Get(ctx, names.Namespace, metav1.GetOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return "", fmt.Errorf("reading the cluster: %w", err)
		}
		network.Host = new(err == nil && namespace.Annotations[names.HostNetworkAnnotation] == "true")
	}
	switch {
	case *network.Host:
		return payload.HostNetworkProfile, nil
	case len(network.APIServers) > 0:
		return "", errors.New("--api-servers needs --host-network")
	}
	return payload.KubernetesProfile, nil
}

// setNetwork prepares the operator's namespace and flags for the pod of a profile.
func (in Installer) setNetwork(ctx context.Context, profile string, network Network) error {
	namespaces := in.Cluster.Core.Namespaces()
	namespace, err := namespaces.Get(ctx, names.Namespace, metav1.GetOptions{})
	if err != nil {
		return err
	}
	onHost, wasOnHost := profile == payload.HostNetworkProfile, namespace.Annotations[names.HostNetworkAnnotation] == "true"
	level, mark := "restricted", "null"
	if onHost {
		level, mark = "privileged", `"true"`
		err = in.findAndSaveAPIServers(ctx, network)
	} else if wasOnHost {
		err = in.saveAPIServers(ctx, nil) // An older operator would not know the flag.
	}
	if err != nil || onHost == wasOnHost && namespace.Labels[podSecurityLabel] == level {
		return err
	}
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%q},"annotations":{%q:%s}}}`, podSecurityLabel, level, names.HostNetworkAnnotation, mark)
	if _, err := namespaces.Patch(ctx, names.Namespace, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager}); err != nil {
		return fmt.Errorf("labelling namespace %s: %w", names.Namespace, err)
	}
	fmt.Fprintf(in.Out, "Set the pod security level of namespace %q to %s\n", names.Namespace, level)
	return nil
}

// findAndSaveAPIServers saves the addresses that are given. With none, it looks for them if the host's
// network is asked for anew, or if none are saved.
func (in Installer) findAndSaveAPIServers(ctx context.Context, network Network) error {
	if len(network.APIServers) > 0 {
		return in.saveAPIServers(ctx, network.APIServers)
	}
	flags, err := client.Find[corev1.ConfigMap](ctx, in.Cluster, client.FlagsSpec())
	if err != nil || network.Host == nil && flags != nil && flags.Data[startflags.APIServersFlag] != "" {
		return err
	}
	endpoints, err := client.List[discoveryv1.EndpointSlice](ctx, in.Cluster, watch.Spec{
		Resource: discoveryv1.SchemeGroupVersion.WithResource("endpointslices"), Namespace: metav1.NamespaceDefault, Labels: discoveryv1.LabelServiceName + "=kubernetes",
	})
	if err != nil {
		return fmt.Errorf("finding the API servers' addresses, which --api-servers can give instead: %w", err)
	}
	addresses := apiServerAddresses(endpoints, in.Cluster.Config())
	if len(addresses) == 0 {
		return errors.New("the Service default/kubernetes has no endpoints: give the API servers' addresses with --api-servers")
	}
	return in.saveAPIServers(ctx, addresses)
}

// apiServerAddresses returns those that kube-proxy would forward to, and then the one in the user's kubeconfig.
// Nodes may not reach that, but it is often a load balancer that outlasts the others.
func apiServerAddresses(endpoints []discoveryv1.EndpointSlice, config *rest.Config) (addresses []string) {
	for _, slice := range endpoints {
		for _, endpoint := range slice.Endpoints {
			if len(endpoint.Addresses) > 0 && len(slice.Ports) > 0 && slice.Ports[0].Port != nil {
				addresses = append(addresses, net.JoinHostPort(endpoint.Addresses[0], strconv.Itoa(int(*slice.Ports[0].Port))))
			}
		}
	}
	if own, _, err := rest.DefaultServerUrlFor(config); err == nil && !egress.IsLoopback(own.Host) {
		if address := net.JoinHostPort(own.Hostname(), cmp.Or(own.Port(), "443")); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// saveAPIServers sets the operator's flag, or removes it. The administrator's other flags stay.
func (in Installer) saveAPIServers(ctx context.Context, addresses []string) error {
	configMaps, value := in.Cluster.Core.ConfigMaps(names.Namespace), strings.Join(addresses, ",")
	flags, err := client.Find[corev1.ConfigMap](ctx, in.Cluster, client.FlagsSpec())
	switch {
	case err != nil, flags == nil && value == "", flags != nil && flags.Data[startflags.APIServersFlag] == value:
		return err
	case flags == nil:
		flags = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: names.FlagsConfigMap}, Data: map[string]string{startflags.APIServersFlag: value}}
		_, err = configMaps.Create(ctx, flags, metav1.CreateOptions{FieldManager: names.PluginFieldManager})
	default:
		var patch []byte
		if patch, err = json.Marshal(map[string]map[string]*string{"data": {startflags.APIServersFlag: nilIfEmpty(value)}}); err == nil {
			_, err = configMaps.Patch(ctx, names.FlagsConfigMap, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
		}
	}
	if err != nil {
		return fmt.Errorf("saving --api-servers in configmap %s/%s: %w", names.Namespace, names.FlagsConfigMap, err)
	} else if value == "" {
		return nil
	}
	fmt.Fprintf(in.Out, "From its next start, the operator reaches the API server at %s\n", value)
	// A pod that is not ready may be trying the addresses that these correct.
	return in.replacePods(ctx, func(pod corev1.Pod) bool {
		return pod.Spec.HostNetwork && !slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Ready })
	})
}

func nilIfEmpty(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
