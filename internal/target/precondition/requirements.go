package precondition

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const requirementsName = "ReleaseRequirements"

// Platform is what a cluster has answered to the questions that some requirements raise.
type Platform struct {
	// Version is nil unless it was asked for.
	Version    *version.Info
	VersionErr error
	APIs       map[requirement.API]Served
}

// Served says whether a cluster serves an API, or why that is not known.
type Served struct {
	Is  bool
	Err error
}

// Needs returns what a release requires of a cluster that gets some of its manifests. There is a finding
// if that cannot be read. A later format only warns, since the release's own operator checks again.
func Needs(release *payload.Release, applied []*payload.Manifest) (requirement.Requirements, Findings) {
	declared, err := requirement.Declared(release)
	if err != nil {
		return declared, Findings{{Name: requirementsName, Reason: "InvalidRequirements", Message: text.Line(err.Error(), 500) + ".", Blocks: !errors.Is(err, requirement.ErrLaterFormat)}}
	}
	return declared.WithoutShipped(applied), nil
}

// ReadPlatform asks a cluster for what is needed to judge requirements, and for nothing else.
func ReadPlatform(ctx context.Context, client *kube.Client, needs ...requirement.Requirements) Platform {
	p := Platform{APIs: map[requirement.API]Served{}}
	for _, r := range needs {
		if r.Kubernetes != (requirement.Range{}) && p.Version == nil {
			p.Version = &version.Info{}
			*p.Version, p.VersionErr = client.Version(ctx)
		}
		for _, api := range r.APIs {
			is, err := client.Serves(ctx, api.GVK())
			p.APIs[api] = Served{is, err}
		}
	}
	return p
}

// Check returns the requirements that the cluster does not meet. answered is false if it was not asked about all.
func (p Platform) Check(r requirement.Requirements) (findings Findings, answered bool) {
	unmet := func(reason, format string, args ...any) {
		findings = append(findings, Finding{Name: requirementsName, Reason: reason, Message: text.Line(fmt.Sprintf(format, args...), 600), Blocks: true})
	}
	switch {
	case r.Kubernetes == requirement.Range{}:
	case p.Version == nil:
		return nil, false
	case p.VersionErr != nil:
		unmet("Unreadable", "The release requires Kubernetes %s, and the cluster's version cannot be read: %v.", r.Kubernetes, p.VersionErr)
	default:
		if got := requirement.ServerVersion(*p.Version); got == nil {
			unmet("UnknownKubernetesVersion", "The release requires Kubernetes %s, and the cluster's %q is no version.", r.Kubernetes, p.Version.GitVersion)
		} else if !r.Kubernetes.Includes(got) {
			unmet("KubernetesVersion", "The release requires Kubernetes %s, and the cluster runs %s (%s). Change Kubernetes first, or choose another release.", r.Kubernetes, got, p.Version.GitVersion)
		}
	}
	for _, api := range r.APIs {
		switch served, asked := p.APIs[api]; {
		case !asked:
			return nil, false
		case served.Err != nil:
			unmet("Unreadable", "The release requires the API %s, and it is not known whether the cluster serves that: %v.", api, served.Err)
		case !served.Is:
			unmet("MissingAPI", "The release requires the API %s, which the cluster does not serve. Install what provides it first.", api)
		}
	}
	return findings, true
}

// CheckRequirements is Needs, ReadPlatform and Check, for a program that asks once.
func CheckRequirements(ctx context.Context, client *kube.Client, release *payload.Release, applied []*payload.Manifest) Findings {
	needs, invalid := Needs(release, applied)
	unmet, _ := ReadPlatform(ctx, client, needs).Check(needs)
	return append(invalid, unmet...)
}
