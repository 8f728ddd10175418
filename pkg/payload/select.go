package payload

import (
	"encoding/base64"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/manifest"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// DefaultProfile is the cluster profile used when none is configured.
const DefaultProfile = manifest.DefaultClusterProfile

// KubernetesProfile is the profile of a cluster that is not OpenShift. An object that does not
// name it is included if DefaultProfile includes it.
const KubernetesProfile = "kubernetes"

// HostNetworkProfile is that of such a cluster whose operator runs on the host's network. An object
// that does not name it is included if KubernetesProfile includes it.
const HostNetworkProfile = "kubernetes-host-network"

// Filter describes a cluster to the inclusion annotations.
type Filter struct {
	Profile string
	// Exclude is the ID in exclude.release.openshift.io/<ID>.
	Exclude string
	// FeatureSet is empty for the default set.
	FeatureSet string
	// Gates lists the enabled feature gates.
	Gates []string
}

// Select returns, in order, the manifests that pass the filter. Capabilities and overrides are
// tested separately, because the objects that they skip still count towards progress and the hash.
func (r *Release) Select(filter Filter) []*Manifest {
	version, _ := semver.Parse(r.Version) // Load has checked it.
	gates := sets.New(filter.Gates...)
	var selected []*Manifest
	for _, m := range r.Manifests {
		probe := manifest.Manifest{GVK: m.GVK(), Obj: &unstructured.Unstructured{}}
		probe.Obj.SetAnnotations(m.annotations)
		profile := m.decidingProfile(filter.Profile)
		if probe.Include(&filter.Exclude, &filter.FeatureSet, &profile, nil, nil, gates, &version.Major) == nil {
			selected = append(selected, m)
		}
	}
	return selected
}

// decidingProfile returns the profile whose annotation says whether a cluster of some profile gets the object.
func (m *Manifest) decidingProfile(profile string) string {
	switch _, named := m.annotations["include.release.openshift.io/"+profile]; {
	case !named && profile == HostNetworkProfile:
		return m.decidingProfile(KubernetesProfile)
	case !named && profile == KubernetesProfile:
		return DefaultProfile
	}
	return profile
}

// Capabilities lists the capabilities that must all be enabled for the object to be applied.
func (m *Manifest) Capabilities() []configv1.ClusterVersionCapability {
	var needed []configv1.ClusterVersionCapability
	if value := m.annotations[manifest.CapabilityAnnotation]; value != "" {
		for name := range strings.SplitSeq(value, "+") {
			needed = append(needed, configv1.ClusterVersionCapability(name))
		}
	}
	return needed
}

// Enabled reports whether every capability that the object needs is among enabled.
func (m *Manifest) Enabled(enabled []configv1.ClusterVersionCapability) bool {
	for _, needed := range m.Capabilities() {
		if !slices.Contains(enabled, needed) {
			return false
		}
	}
	return true
}

// Unmanaged reports whether the first override that names the object makes it unmanaged.
func (m *Manifest) Unmanaged(overrides []configv1.ComponentOverride) bool {
	for _, o := range overrides {
		if o.Group == m.ID.Group && o.Kind == m.ID.Kind && o.Name == m.ID.Name && (m.ID.Namespace == "" || o.Namespace == m.ID.Namespace) {
			return o.Unmanaged
		}
	}
	return false
}

// Hash returns ClusterVersion's status.versionHash for the selected manifests.
func Hash(selected []*Manifest) string {
	hash := fnv.New64()
	for _, m := range selected {
		hash.Write(m.JSON())
	}
	return base64.URLEncoding.EncodeToString(hash.Sum(nil))
}
