package installer

import (
	"testing"

	"k8s.io/apimachinery/pkg/version"
)

func TestRefuseOld(t *testing.T) {
	for info, refused := range map[version.Info]bool{
		{Major: "1", Minor: "25", GitVersion: "v1.25.0"}:                     false,
		{Major: "1", Minor: "25", GitVersion: "v1.25.0-rc.1"}:                false,
		{Major: "1", Minor: "29+", GitVersion: "v1.29.4-eks-abc"}:            false,
		{Major: "1", Minor: "100"}:                                           false,
		{Major: "2", Minor: "0"}:                                             false,
		{GitVersion: "v1.30.2+k3s1"}:                                         false,
		{GitVersion: "v0.0.0-master+$Format:%H$"}:                            false,
		{Major: "1", Minor: "24", GitVersion: "v1.24.17"}:                    true,
		{Major: "1", Minor: "20+"}:                                           true,
		{Major: "1", Minor: "9"}:                                             true,
		{GitVersion: "v1.20.15-gke.1000"}:                                    true,
		{Major: "1", Minor: "34", EmulationMajor: "1", EmulationMinor: "20"}: true,
	} {
		if err := refuseOld(info); (err != nil) != refused {
			t.Errorf("%#v: got %v", info, err)
		}
	}
}
