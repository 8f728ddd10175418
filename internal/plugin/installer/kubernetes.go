package installer

import (
	"context"
	"fmt"

	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// OldestKubernetes is the lowest version that is supported. docs/compatibility.md says why, and the
// Makefile names the API server that tests it.
const OldestKubernetes = "1.25"

// checkKubernetes refuses a cluster that is older than OldestKubernetes.
func (in Installer) checkKubernetes(ctx context.Context) error {
	info, err := in.Cluster.Client.Version(ctx)
	if err != nil {
		return fmt.Errorf("reading the cluster's version of Kubernetes: %w", err)
	}
	return refuseOld(info)
}

// refuseOld lets a version through that cannot be read, as of a build from source.
func refuseOld(info version.Info) error {
	got := requirement.ServerVersion(info)
	if got == nil || got.AtLeast(utilversion.MustParseGeneric(OldestKubernetes)) {
		return nil
	}
	return fmt.Errorf("this cluster runs Kubernetes %d.%d (%s), but the operator needs %s or later; nothing was written",
		got.Major(), got.Minor(), text.Line(info.GitVersion, 100), OldestKubernetes)
}

// checkRequirements refuses a cluster that lacks what a release needs, given the manifests that it would get.
func (in Installer) checkRequirements(ctx context.Context, release *payload.Release, applied []*payload.Manifest) error {
	if unmet := precondition.CheckRequirements(ctx, in.Cluster.Client, release, applied).Blocking(); len(unmet) > 0 {
		return fmt.Errorf("this cluster does not meet the requirements of release %s; nothing was written:\n%s", release.Version, unmet)
	}
	return nil
}
