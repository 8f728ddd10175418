package cvo

import (
	"testing"

	"k8s.io/client-go/rest"
)

func TestOnlyTheRestrictedPodUsesClusterDNS(t *testing.T) {
	for _, c := range []struct {
		profile         string
		inCluster, want bool
	}{
		{"kubernetes", true, true},
		{"kubernetes", false, false},
		{"kubernetes-host-network", true, false},
		{"self-managed-high-availability", true, false},
	} {
		config, err := Options{Config: &rest.Config{}, ReleaseImage: "release", Profile: c.profile, InCluster: c.inCluster}.parse()
		if err != nil || config.pull.Egress.ClusterDNS != c.want {
			t.Errorf("%+v: got %t, %v", c, config.pull.Egress.ClusterDNS, err)
		}
	}
}
