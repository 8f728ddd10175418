package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// The server gives these refusals no type of their own.
var (
	unauthorized  = regexp.MustCompile(`cannot \w+ resource|is attempting to grant RBAC permissions|must have "\w+" permission`)
	missingObject = regexp.MustCompile(`"([^"]+)" not found|with name (\S+) was found`)
)

// judge tells a refusal that will stand from one that the update itself removes.
type judge struct {
	all       []*rehearsal
	admission *admission
	// definitions are the release's CRDs.
	definitions map[schema.GroupKind]definition
	// minor is the x of the Kubernetes 1.x that the release brings, or zero.
	minor int
	// impersonating is set if the dry runs had the operator's rights.
	impersonating bool
	purpose       Purpose
}

type definition struct {
	*rehearsal
	served []string
}

func newJudge(all []*rehearsal, images payload.Images, admission *admission, impersonating bool) *judge {
	j := &judge{all: all, admission: admission, definitions: map[schema.GroupKind]definition{}, impersonating: impersonating}
	for _, image := range images {
		if version, err := semver.ParseTolerant(image.Versions["kubernetes"]); err == nil && version.Major == 1 && version.Minor <= builtin.NewestMinor {
			j.minor = int(version.Minor)
		}
	}
	for _, r := range all {
		var crd struct {
			Spec struct {
				Group    string
				Names    struct{ Kind string }
				Versions []struct {
					Name   string
					Served bool
				}
			}
		}
		// A CRD that the update leaves alone is live already, so the dry runs have been checked against it.
		if r.ID().GroupKind() != kinds.CRD || r.Action == None || write.Deletes(r.manifest) || json.Unmarshal(r.manifest.JSON(), &crd) != nil {
			continue
		}
		d := definition{rehearsal: r}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				d.served = append(d.served, version.Name)
			}
		}
		j.definitions[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = d
	}
	return j
}

// earlier returns a write that the update makes without waiting for r, or nil.
func (j *judge) earlier(r *rehearsal, match func(*rehearsal) bool) *rehearsal {
	for _, other := range j.all {
		if other != r && other.Action != None && other.Action != Adopt && other.precedes(r) && match(other) {
			return other
		}
	}
	return nil
}

func (j *judge) comesFirst(cause *rehearsal) string {
	return fmt.Sprintf("the %s %ss %s first", j.purpose.Noun(), cause.Action, cause.ID())
}

func (j *judge) verdict(ctx context.Context, r *rehearsal) (Verdict, string) {
	if r.invalidManifest {
		return Fails, r.refusal.Message
	}
	if verdict, message := j.byAPI(r); verdict != "" {
		return verdict, message
	}
	if r.blocker != "" {
		return Fails, r.blocker
	}
	if r.refusal == nil {
		return Passes, ""
	}
	message := r.refusal.Message
	creates := func(match func(*rehearsal) bool) *rehearsal {
		return j.earlier(r, func(other *rehearsal) bool { return other.Action == Create && match(other) })
	}
	var cause *rehearsal
	switch {
	case r.refusal.LacksNamespace:
		if cause = creates(func(o *rehearsal) bool { return o.ID() == payload.ID{Kind: kinds.Namespace.Kind, Name: r.Namespace} }); cause != nil {
			return Unchecked, j.comesFirst(cause)
		}
		return Fails, message + ", and no earlier manifest creates it"
	case isAdmission(message):
		cause = j.admission.cause(ctx, message, func(match func(*rehearsal) bool) *rehearsal { return j.earlier(r, match) })
	case unauthorized.MatchString(message):
		// Reads are sent as the user. With no action yet, it was a read that was refused.
		switch {
		case r.unread:
			return Unchecked, "you lack the right to read it"
		case r.Action == None:
			return Unchecked, "you lack the right to try it: " + message
		case !j.impersonating:
			return Unchecked, "you lack the right to try it"
		}
		cause = j.earlier(r, grantsRights)
	case slices.Contains([]string{apply.ReasonClusterDown, apply.ReasonOverloaded, apply.ReasonConflict}, r.refusal.Reason):
		return Unchecked, "the server gave no answer: " + message
	}
	if missing := missingObject.FindStringSubmatch(message); cause == nil && missing != nil {
		cause = creates(func(o *rehearsal) bool {
			return o.Name == missing[1]+missing[2] && (o.Namespace == "" || o.Namespace == r.Namespace)
		})
	}
	if cause != nil {
		return Unchecked, j.comesFirst(cause) + "; as things stand: " + message
	}
	return Fails, message
}

// grantsRights reports whether a step may give someone rights.
func grantsRights(r *rehearsal) bool { return r.Group == rbacv1.GroupName && r.Action != Delete }

// byAPI judges a step by the APIs that will be served when its turn comes. The verdict is empty if they do not decide.
func (j *judge) byAPI(r *rehearsal) (Verdict, string) {
	if write.Deletes(r.manifest) {
		return "", ""
	}
	gvk := r.manifest.GVK()
	missing := r.refusal != nil && r.refusal.Reason == apply.ReasonTypeMissing
	if d, defined := j.definitions[gvk.GroupKind()]; defined {
		reshaped := d.Action != Adopt && d.precedes(r) && (d.Action == Create || touches(d.Fields, "spec.versions") || touches(d.requested, "spec.versions"))
		if reshaped && (r.Action == Adopt && len(r.requested) > 0 || r.omitsFields) {
			r.Action = Change // Today's schema dropped what is new in it.
		}
		switch {
		case !slices.Contains(d.served, gvk.Version):
			return Fails, fmt.Sprintf("the release's %s does not serve %s", d.ID(), gvk.Version)
		case missing && !d.precedes(r):
			return Fails, fmt.Sprintf("%s, and the update would not reach %s before it", r.refusal.Message, d.ID())
		case missing, reshaped && r.refusal == nil && r.Action != None && r.Action != Adopt:
			return Unchecked, j.comesFirst(d.rehearsal)
		case reshaped && r.refusal != nil && r.refusal.Reason == apply.ReasonInvalid && !isAdmission(r.refusal.Message):
			return Unchecked, j.comesFirst(d.rehearsal) + "; as things stand: " + r.refusal.Message
		}
	}
	if j.minor > 0 && builtin.New(gvk) != nil {
		if why := builtin.Unserved(gvk, j.minor); why != "" {
			return Fails, fmt.Sprintf("the release brings Kubernetes 1.%d: %s", j.minor, why)
		} else if missing && builtin.Unserved(gvk, j.minor-1) != "" {
			return Unchecked, fmt.Sprintf("it needs Kubernetes 1.%d, which the release brings", j.minor)
		}
	}
	if !missing {
		return "", ""
	}
	service := payload.ID{Group: kinds.APIService.Group, Kind: kinds.APIService.Kind, Name: gvk.Version + "." + gvk.Group}
	if cause := j.earlier(r, func(o *rehearsal) bool { return o.ID() == service && o.Action != Delete }); cause != nil {
		return Unchecked, j.comesFirst(cause)
	}
	if why := builtin.Unserved(gvk, builtin.NewestMinor); why != "" {
		return Fails, r.refusal.Message + ": " + strings.TrimSuffix(why, ".")
	}
	return Fails, r.refusal.Message + ", and no manifest of the release defines it"
}
