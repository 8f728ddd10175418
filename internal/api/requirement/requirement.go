// Package requirement holds what a release needs of a cluster: versions of Kubernetes, and APIs. It is pure.
package requirement

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// maxAPIs is how many a release may require.
const maxAPIs = 64

// Requirements are the field requires of a release file.
type Requirements struct {
	Kubernetes Range `json:"kubernetes,omitzero"`
	APIs       []API `json:"apis,omitempty"`
}

// Stored is the JSON text in release-metadata, under names.RequirementsKey.
type Stored struct {
	// APIVersion is names.APIVersion.
	APIVersion string `json:"apiVersion"`
	Requirements
}

// Range includes both ends, each of which may be empty. A Max of 1.34 takes in every 1.34.z.
type Range struct {
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}

// API is a kind that the cluster must serve in a version.
type API struct {
	Group   string `json:"group,omitempty"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// GVK returns the API in Kubernetes' own type.
func (a API) GVK() schema.GroupVersionKind { return schema.GroupVersionKind(a) }

// String reads as "cert-manager.io/v1 Certificate".
func (a API) String() string { return a.GVK().GroupVersion().String() + " " + a.Kind }

// IsZero reports whether nothing is required.
func (r Requirements) IsZero() bool { return r.Kubernetes == Range{} && len(r.APIs) == 0 }

// ErrLaterFormat is for requirements that only a later operator can read.
var ErrLaterFormat = errors.New("this program reads only " + names.APIVersion)

// Declared returns a release's requirements, which are zero if it has none.
func Declared(release *payload.Release) (Requirements, error) {
	text, found := release.Extensions[names.RequirementsKey]
	if !found {
		return Requirements{}, nil
	}
	var stored Stored
	err := json.Unmarshal([]byte(text), &stored)
	if strings.HasPrefix(stored.APIVersion, names.Group+"/") && stored.APIVersion != names.APIVersion {
		err = fmt.Errorf("it has the apiVersion %q: %w", stored.APIVersion, ErrLaterFormat)
	} else if err == nil && stored.APIVersion != names.APIVersion {
		err = errors.New("it needs the apiVersion " + names.APIVersion)
	} else if faults := stored.Check(); err == nil && len(faults) > 0 {
		err = errors.New(faults[0].Message)
	}
	if err != nil {
		return Requirements{}, fmt.Errorf("%s in release-metadata: %w", names.RequirementsKey, err)
	}
	return stored.Requirements, nil
}

// Fault is a mistake in requirements. Field is its path from them, as in apis[0].kind.
type Fault struct{ Field, Message string }

var (
	boundPattern = regexp.MustCompile(`^v?[1-9]\d{0,3}(\.(0|[1-9]\d{0,3})){1,2}$`)
	kindPattern  = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,62}$`)
)

// Check returns the mistakes in requirements.
func (r Requirements) Check() (faults []Fault) {
	unless := func(ok bool, field, format string, args ...any) {
		if !ok {
			faults = append(faults, Fault{field, fmt.Sprintf(format, args...)})
		}
	}
	for _, bound := range [][2]string{{"min", r.Kubernetes.Min}, {"max", r.Kubernetes.Max}} {
		unless(bound[1] == "" || boundPattern.MatchString(bound[1]), "kubernetes."+bound[0], "%q is not a version such as 1.30 or 1.30.2", bound[1])
	}
	if lowest, err := utilversion.ParseGeneric(r.Kubernetes.Min); err == nil && len(faults) == 0 {
		unless(r.Kubernetes.Includes(lowest), "kubernetes.max", "%s is before the min, %s", r.Kubernetes.Max, r.Kubernetes.Min)
	}
	unless(len(r.APIs) <= maxAPIs, "apis", "there are more than the limit of %d APIs", maxAPIs)
	for i, api := range r.APIs {
		at := "apis[" + strconv.Itoa(i) + "]."
		unless(api.Group == "" || validation.IsDNS1123Subdomain(api.Group) == nil, at+"group", "%q is not an API group such as cert-manager.io", api.Group)
		unless(validation.IsDNS1035Label(api.Version) == nil, at+"version", "%q is not an API's version such as v1", api.Version)
		unless(kindPattern.MatchString(api.Kind), at+"kind", "%q is not a kind such as Certificate", api.Kind)
	}
	return faults
}

// Includes reports whether a version is within a sound range.
func (r Range) Includes(v *utilversion.Version) bool {
	if lowest, err := utilversion.ParseGeneric(r.Min); err == nil && v.LessThan(lowest) {
		return false
	}
	highest, err := utilversion.ParseGeneric(r.Max)
	if err == nil && len(highest.Components()) == 2 {
		v = utilversion.MajorMinor(v.Major(), v.Minor())
	}
	return err != nil || !highest.LessThan(v)
}

// String reads as "1.29 to 1.34", "1.29 or later" or "1.34 or earlier".
func (r Range) String() string {
	switch {
	case r.Max == "":
		return r.Min + " or later"
	case r.Min == "":
		return r.Max + " or earlier"
	}
	return r.Min + " to " + r.Max
}

// ServerVersion returns the version that a server behaves as, without what providers add, as in "29+",
// v1.30.2-eks-abc and v1.30.2+k3s1. It is nil if none can be read, as of a build from source.
func ServerVersion(info version.Info) *utilversion.Version {
	full, err := utilversion.ParseGeneric(info.GitVersion)
	if err != nil || full.Major() == 0 {
		full = nil
	}
	for _, given := range []string{info.EmulationMajor + "." + info.EmulationMinor, info.Major + "." + info.Minor} {
		switch short, err := utilversion.ParseGeneric(given); {
		case err != nil, short.Major() == 0:
		case full != nil && full.Major() == short.Major() && full.Minor() == short.Minor():
			return full
		default:
			return short
		}
	}
	return full
}

// WithoutShipped returns the requirements without the APIs that some manifests bring, by a CRD or an APIService.
func (r Requirements) WithoutShipped(manifests []*payload.Manifest) Requirements {
	r.APIs = slices.DeleteFunc(slices.Clone(r.APIs), func(api API) bool {
		return slices.ContainsFunc(manifests, func(m *payload.Manifest) bool { return ships(m, api) })
	})
	return r
}

func ships(m *payload.Manifest, api API) bool {
	first, group, _ := strings.Cut(m.ID.Name, ".")
	if removal, _ := m.Removal(); removal || group != api.Group {
		return false
	} else if m.ID.GroupKind() != kinds.CRD {
		return m.ID.GroupKind() == kinds.APIService && first == api.Version
	}
	type crdVersion struct {
		Name   string
		Served bool
	}
	var crd struct {
		Spec struct {
			Names    struct{ Kind string }
			Versions []crdVersion
		}
	}
	return json.Unmarshal(m.JSON(), &crd) == nil && crd.Spec.Names.Kind == api.Kind && slices.Contains(crd.Spec.Versions, crdVersion{api.Version, true})
}
