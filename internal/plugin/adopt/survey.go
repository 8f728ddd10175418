package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Existing is an object of the release that the cluster has already.
type Existing struct {
	// ID has a namespace only if the kind does.
	ID       payload.ID
	Manifest *payload.Manifest
	Claim    Claim
}

// Adoption is what it takes to end the claims on a release's objects.
type Adoption struct {
	// Claimed are the objects on which Helm or kubectl has a claim.
	Claimed []Existing
	// Releases are the Helm releases that have some of the objects.
	Releases []HelmRelease
	// Components are those of the release that exist already, and have Jobs that say when they run.
	Components []string
	// Refusals say why it must not go ahead, and Warnings what it leaves undone.
	Refusals, Warnings []string
}

// HelmRelease is a release of Helm's.
type HelmRelease struct {
	// Name is NAMESPACE/NAME.
	Name    string
	records []record
}

// surveyor holds what is known while one adoption is worked out.
type surveyor struct {
	Adoption
	cluster  *kube.Client
	existing map[payload.ID]Existing
	// leftOut says why the cluster does not get an object that the release has.
	leftOut map[payload.ID]string
	// annotated has the Helm releases that objects name, until their records are found.
	annotated map[string]bool
}

// Survey finds the claims on the existing objects of a release. It changes nothing. leftOut says, for each
// object that the release has and the cluster does not get, why that is.
func Survey(ctx context.Context, cluster *kube.Client, existing []Existing, leftOut map[payload.ID]string) (*Adoption, error) {
	s := &surveyor{cluster: cluster, existing: map[payload.ID]Existing{}, leftOut: leftOut, annotated: map[string]bool{}}
	controlled := map[string][]string{}
	for _, e := range existing {
		if s.existing[e.ID] = e; len(e.Claim.Tools()) > 0 {
			s.Claimed = append(s.Claimed, e)
		}
		if e.Claim.HelmRelease != "" {
			s.annotated[e.Claim.HelmRelease] = true
		}
		if e.Claim.Controller != "" {
			controlled[e.Claim.Controller] = append(controlled[e.Claim.Controller], e.ID.String())
		}
	}
	for _, controller := range slices.Sorted(maps.Keys(controlled)) {
		s.warn("%s has marked %s. If it still manages them, have it let go first, or it will fight the operator or delete them.", controller, some(controlled[controller]))
	}
	// Helm deletes by its stored manifest, so a release counts even if no object bears its mark.
	releases, err := listRecords(ctx, cluster)
	if err != nil {
		return nil, err
	}
	for _, records := range releases {
		if err := s.survey(ctx, records); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.annotated)) {
		if !slices.ContainsFunc(s.Releases, func(r HelmRelease) bool { return r.Name == name }) {
			s.warn("Helm release %s has no records in the cluster. If Helm keeps them in SQL, remove them there, or helm uninstall will still delete its objects.", name)
		}
	}
	return &s.Adoption, nil
}

func (s *surveyor) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, text.Inline(fmt.Sprintf(format, args...)))
}

func (s *surveyor) refuse(format string, args ...any) {
	s.Refusals = append(s.Refusals, text.Inline(fmt.Sprintf(format, args...)))
}

// some lists the first few of some names.
func some(names []string) string {
	const shown = 20
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// survey looks at one Helm release.
func (s *surveyor) survey(ctx context.Context, records []record) error {
	var all revision
	last := records[len(records)-1]
	for _, r := range inForce(records) {
		object, err := r.read(ctx, s.cluster)
		if err != nil {
			return err
		}
		decoded, err := decodeRevision(object)
		if name := r.Namespace + "/" + object.GetLabels()["name"]; err != nil && s.annotated[name] {
			s.Releases = append(s.Releases, HelmRelease{name, records})
			s.refuse("which objects Helm release %s has cannot be told from %s: %v", name, r.ID, err)
			return nil
		} else if err != nil {
			s.warn("Whether Helm release %s has some of the objects cannot be told from %s: %v.", name, r.ID, err)
			return nil
		}
		if all.name = decoded.name; r.status != "uninstalled" {
			all.objects, all.hooks = append(all.objects, decoded.objects...), append(all.hooks, decoded.hooks...)
		}
	}
	if !s.annotated[all.name] && !slices.ContainsFunc(all.objects, s.isTaken) {
		return nil
	}
	s.Releases = append(s.Releases, HelmRelease{all.name, records})
	if strings.HasPrefix(last.status, "pending") || last.status == "uninstalling" {
		s.refuse("Helm release %s is %s: let Helm finish, or end that with helm rollback", all.name, last.status)
		return nil
	}
	lacking, err := s.lacking(ctx, all.name, all.objects)
	if len(lacking) > 0 {
		s.refuse("only part of Helm release %s would be adopted, as the release lacks %s. Add those to the release, or remove them with helm upgrade", all.name, some(lacking))
	}
	hooks, hooksErr := s.lacking(ctx, all.name, all.hooks)
	if len(hooks) > 0 {
		s.warn("The hooks of Helm release %s have left %s, which the release lacks. They stay, and nothing manages them.", all.name, some(hooks))
	}
	return cmp.Or(err, hooksErr)
}

// lookUp finds an object of Helm's, which has a namespace even if its kind has none.
func lookUp[T any](objects map[payload.ID]T, ref reference) (T, bool) {
	if value, found := objects[ref.ID]; found {
		return value, true
	}
	ref.Namespace = ""
	value, found := objects[ref.ID]
	return value, found
}

func (s *surveyor) isTaken(ref reference) bool {
	_, taken := lookUp(s.existing, ref)
	return taken
}

// lacking names those of a Helm release's objects that exist, and that would be left with no manager.
func (s *surveyor) lacking(ctx context.Context, release string, refs []reference) (names []string, err error) {
	seen := map[payload.ID]bool{}
	for _, ref := range refs {
		if s.isTaken(ref) || seen[ref.ID] {
			continue
		}
		seen[ref.ID] = true
		live, err := s.read(ctx, ref)
		if err != nil {
			return nil, fmt.Errorf("reading %s of Helm release %s: %w", ref.ID, release, err)
		} else if live == nil || live.GetDeletionTimestamp() != nil || cmp.Or(ClaimOn(live).HelmRelease, release) != release {
			continue
		}
		name := payload.ID{Kind: ref.Kind, Namespace: live.GetNamespace(), Name: ref.Name}.String()
		if why, known := lookUp(s.leftOut, ref); known {
			name += " (" + why + ")"
		}
		names = append(names, name)
	}
	return names, nil
}

// read returns nil for an object that is absent, or whose kind is.
func (s *surveyor) read(ctx context.Context, ref reference) (*unstructured.Unstructured, error) {
	resource, err := s.cluster.AnyVersion(ctx, ref.GroupKind().WithVersion(ref.version))
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return apply.Writer{Client: s.cluster.In(resource, ref.Namespace)}.Get(ctx, ref.Name)
}
