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

	appsv1 "k8s.io/api/apps/v1"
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

// setNetwork prepares the operator's namespace and flags for the pod of a profile. A pod on the host's
// network keeps what it needs until FinishNetwork, since its successor may never start.
func (in Installer) setNetwork(ctx context.Context, profile string, network Network) error {
	namespace, err := in.Cluster.Core.Namespaces().Get(ctx, names.Namespace, metav1.GetOptions{})
	switch {
	case err != nil:
		return err
	case profile == payload.HostNetworkProfile:
		if err := in.findAndSaveAPIServers(ctx, network.APIServers); err != nil {
			return err
		}
		return in.markNamespace(ctx, namespace, "privileged", "true")
	case namespace.Annotations[names.HostNetworkAnnotation] != "":
		return in.markNamespace(ctx, namespace, "privileged", "false")
	}
	return in.markNamespace(ctx, namespace, "restricted", "")
}

// FinishNetwork is for once the operator has rolled out. It checks that the operator is on the network
// that was chosen, and takes back what a pod that has left the host's needed.
func (in Installer) FinishNetwork(ctx context.Context) error {
	namespace, err := in.Cluster.Core.Namespaces().Get(ctx, names.Namespace, metav1.GetOptions{})
	if err != nil || namespace.Annotations[names.HostNetworkAnnotation] == "" {
		return err
	}
	onHost := namespace.Annotations[names.HostNetworkAnnotation] == "true"
	deployment, err := client.Find[appsv1.Deployment](ctx, in.Cluster, client.DeploymentSpec())
	switch {
	case deployment != nil && deployment.Spec.Template.Spec.HostNetwork != onHost:
		return errors.New("the operator restarted before its successor was ready, and put its own network back; run this again")
	case err != nil, onHost:
		return err
	}
	if err := in.saveAPIServers(ctx, nil, false); err != nil { // An older operator would not know the flag.
		return err
	}
	return in.markNamespace(ctx, namespace, "restricted", "")
}

// markNamespace sets the namespace's pod security level, and its HostNetworkAnnotation, or removes that.
func (in Installer) markNamespace(ctx context.Context, namespace *corev1.Namespace, level, onHost string) error {
	if namespace.Labels[podSecurityLabel] == level && namespace.Annotations[names.HostNetworkAnnotation] == onHost {
		return nil
	}
	patch, err := json.Marshal(map[string]map[string]entries{"metadata": {
		"labels": {podSecurityLabel: &level}, "annotations": {names.HostNetworkAnnotation: nilIfEmpty(onHost)},
	}})
	if err == nil {
		_, err = in.Cluster.Core.Namespaces().Patch(ctx, names.Namespace, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
	}
	if err != nil {
		return fmt.Errorf("labelling namespace %s: %w", names.Namespace, err)
	} else if namespace.Labels[podSecurityLabel] != level {
		fmt.Fprintf(in.Out, "Set the pod security level of namespace %q to %s\n", names.Namespace, level)
	}
	return nil
}

// findAndSaveAPIServers saves the addresses that are given. With none it looks for them, unless an
// administrator has given some before.
func (in Installer) findAndSaveAPIServers(ctx context.Context, given []string) error {
	if len(given) > 0 {
		if err := in.saveAPIServers(ctx, given, false); err != nil {
			return err
		}
		return in.restartWith(ctx, given)
	}
	flags, err := client.Find[corev1.ConfigMap](ctx, in.Cluster, client.FlagsSpec())
	if err != nil {
		return err
	} else if flags != nil && !slices.Contains([]string{"", flags.Annotations[names.FoundAPIServersAnnotation]}, flags.Data[startflags.APIServersFlag]) {
		return nil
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
	if err := in.saveAPIServers(ctx, addresses, true); err != nil || flags != nil && flags.Data[startflags.APIServersFlag] == strings.Join(addresses, ",") {
		return err
	}
	return in.restartWith(ctx, addresses)
}

// restartWith rolls out an operator on the host's network, which reads its flags only when it starts.
// If the addresses are wrong, the old pod stays. Asking again for the same ones changes nothing.
func (in Installer) restartWith(ctx context.Context, addresses []string) error {
	deployment, err := client.Find[appsv1.Deployment](ctx, in.Cluster, client.DeploymentSpec())
	if deployment == nil || !deployment.Spec.Template.Spec.HostNetwork {
		return err
	}
	list, err := json.Marshal(strings.Join(addresses, ","))
	if err == nil {
		patch := fmt.Appendf(nil, `{"spec":{"template":{"metadata":{"annotations":{%q:%s}}}}}`, names.APIServersAnnotation, list)
		_, err = in.Cluster.Dynamic.Resource(client.DeploymentSpec().Resource).Namespace(names.Namespace).
			Patch(ctx, names.Operator, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
	}
	if err != nil {
		return fmt.Errorf("restarting the operator: %w", err)
	}
	return nil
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

// saveAPIServers sets the operator's flag, or removes it. The administrator's other flags stay. found
// says that the addresses are the cluster's own, which a later install may bring up to date.
func (in Installer) saveAPIServers(ctx context.Context, addresses []string, found bool) error {
	configMaps, value, note := in.Cluster.Core.ConfigMaps(names.Namespace), strings.Join(addresses, ","), ""
	if found {
		note = value
	}
	flags, err := client.Find[corev1.ConfigMap](ctx, in.Cluster, client.FlagsSpec())
	if flags == nil && err == nil && value != "" {
		flags, err = configMaps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: names.FlagsConfigMap}}, metav1.CreateOptions{FieldManager: names.PluginFieldManager})
	}
	if err != nil || flags == nil || flags.Data[startflags.APIServersFlag] == value && flags.Annotations[names.FoundAPIServersAnnotation] == note {
		return err
	}
	patch, err := json.Marshal(struct {
		Metadata map[string]entries `json:"metadata"`
		Data     entries            `json:"data"`
	}{map[string]entries{"annotations": {names.FoundAPIServersAnnotation: nilIfEmpty(note)}}, entries{startflags.APIServersFlag: nilIfEmpty(value)}})
	if err == nil {
		_, err = configMaps.Patch(ctx, names.FlagsConfigMap, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
	}
	if err != nil {
		return fmt.Errorf("saving --api-servers in configmap %s/%s: %w", names.Namespace, names.FlagsConfigMap, err)
	} else if value != "" {
		fmt.Fprintf(in.Out, "Set the operator's API servers to %s\n", value)
	}
	return nil
}

// entries are those of a map in a merge patch, where nil removes one.
type entries map[string]*string

func nilIfEmpty(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
