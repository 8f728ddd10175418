package installer

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestAPIServerAddresses(t *testing.T) {
	endpoints := []discoveryv1.EndpointSlice{
		{Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"192.0.2.1"}}, {Addresses: []string{"2001:db8::1"}}}, Ports: []discoveryv1.EndpointPort{{Port: new(int32(6443))}}},
		{Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"192.0.2.9"}}}},
	}
	const own = "192.0.2.1:6443,[2001:db8::1]:6443"
	for server, want := range map[string]string{
		"https://127.0.0.1:40001":              own,
		"https://192.0.2.1:6443":               own,
		"https://api.test":                     own + ",api.test:443",
		"https://me:secret@api.test:8443/path": own + ",api.test:8443",
	} {
		if got := strings.Join(apiServerAddresses(endpoints, &rest.Config{Host: server}), ","); got != want {
			t.Errorf("with a kubeconfig for %s, the addresses are %s, want %s", server, got, want)
		}
	}
}

func TestChangingTheNetwork(t *testing.T) {
	cluster, err := client.New(testenv.ControlPlane(t).Config(controlplane.Admin))
	testenv.Must(t, err)
	in, ctx := Installer{Cluster: cluster, Out: io.Discard}, t.Context()
	write := func(format string, args ...any) {
		t.Helper()
		testenv.Must(t, in.apply(ctx, testenv.Manifest(t, fmt.Sprintf(format, args...))))
	}
	serveAt := func(address string) {
		write(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: kubernetes, namespace: default, labels: {kubernetes.io/service-name: kubernetes}},
  addressType: IPv4, endpoints: [{addresses: [%s]}], ports: [{name: https, port: 6443}]}`, address)
	}
	deploy := func(onHost bool) {
		write(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: %s}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {hostNetwork: %t, containers: [{name: a, image: a}]}}}}`, names.Operator, names.Namespace, onHost)
	}
	install := func(network Network) {
		t.Helper()
		profile, err := in.Profile(ctx, network)
		testenv.Must(t, cmp.Or(err, in.setNetwork(ctx, profile, network)))
	}
	expect := func(when, want string) {
		t.Helper()
		namespace, err := cluster.Core.Namespaces().Get(ctx, names.Namespace, metav1.GetOptions{})
		testenv.Must(t, err)
		flags, err := cluster.Core.ConfigMaps(names.Namespace).Get(ctx, names.FlagsConfigMap, metav1.GetOptions{})
		testenv.Must(t, err)
		if got := fmt.Sprint(namespace.Labels[podSecurityLabel], " ", flags.Data); got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	write("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", names.Namespace)
	write("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s}, data: {v: '4'}}", names.FlagsConfigMap, names.Namespace)

	install(Network{})
	expect("by default", "restricted map[v:4]")
	serveAt("192.0.2.1")
	install(Network{Host: new(true)})
	expect("on the host's network", "privileged map[api-servers:192.0.2.1:6443 v:4]")
	deploy(true)
	install(Network{})
	serveAt("192.0.2.2")
	install(Network{})
	expect("repeated, with another API server", "privileged map[api-servers:192.0.2.2:6443 v:4]")
	install(Network{APIServers: []string{"api.test:443"}})
	if d, err := client.Find[appsv1.Deployment](ctx, cluster, client.DeploymentSpec()); err != nil || d.Generation != 3 {
		t.Errorf("want one rollout for each of two changes, got %v, %v", d, err)
	}
	install(Network{Host: new(true)})
	expect("repeated, after an address was given", "privileged map[api-servers:api.test:443 v:4]")

	install(Network{Host: new(false)})
	if in.FinishNetwork(ctx) == nil {
		t.Error("a Deployment that is still on the host's network passes")
	}
	install(Network{})
	expect("while the old pod may be needed", "privileged map[api-servers:api.test:443 v:4]")
	deploy(false)
	testenv.Must(t, in.FinishNetwork(ctx))
	expect("back on the pod network", "restricted map[v:4]")
	if _, err := in.Profile(ctx, Network{APIServers: []string{"api.test:443"}}); err == nil {
		t.Error("--api-servers is taken without the host's network")
	}
}
