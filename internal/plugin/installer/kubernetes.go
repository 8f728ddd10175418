package installer

import (
	"context"
	"encoding/json"
	"fmt"

	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// OldestKubernetes is the lowest version that is supported. docs/compatibility.md says why, and the
// Makefile names the API server that tests it.
const OldestKubernetes = "1.25"

// checkKubernetes refuses a cluster that is older than OldestKubernetes.
func (in Installer) checkKubernetes(ctx context.Context) error {
	var info version.Info
	body, err := in.Cluster.Core.RESTClient().Get().AbsPath("/version").SetHeader("Accept", "application/json").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, &info)
	}
	if err != nil {
		return fmt.Errorf("reading the cluster's version of Kubernetes: %w", err)
	}
	return refuseOld(info)
}

// refuseOld goes by the version that the server emulates, or its major and minor version, or the full
// one. Providers add to these, as in "29+" and "v1.29.4-eks-abc". A version that cannot be
// read, as of a build from source, is let through.
func refuseOld(info version.Info) error {
	for _, given := range []string{info.EmulationMajor + "." + info.EmulationMinor, info.Major + "." + info.Minor, info.GitVersion} {
		switch got, err := utilversion.ParseGeneric(given); {
		case err != nil, got.Major() == 0:
		case got.AtLeast(utilversion.MustParseGeneric(OldestKubernetes)):
			return nil
		default:
			return fmt.Errorf("this cluster runs Kubernetes %d.%d (%s), but the operator needs %s or later; nothing was written",
				got.Major(), got.Minor(), text.Line(info.GitVersion, 100), OldestKubernetes)
		}
	}
	return nil
}
