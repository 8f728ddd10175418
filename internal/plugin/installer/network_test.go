package installer

import (
	"strings"
	"testing"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/client-go/rest"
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
