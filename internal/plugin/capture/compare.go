package capture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/build"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/adopt"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/pinning"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// maxDryRuns bounds the search for the server's defaults in one object.
const maxDryRuns = 500

// compare finds what to write in order to keep an object as it is. m is its manifest with the settings so
// far, or nil if its component is off. The object counts as adopted, since that removes the most.
func (c *capture) compare(ctx context.Context, o *object, m *payload.Manifest) error {
	if m == nil || !write.Enforces(m) {
		return nil
	}
	live, err := adopt.Unclaimed(o.live, m)
	if err != nil {
		return err
	}
	given, err := c.desired(o, m)
	if err != nil {
		return err
	}
	if o.Resource.Scalable && !ownership.OmitsReplicas(given) {
		if autoscaled, err := livestate.ReadAutoscaled(ctx, c.Cluster, o.ID); err != nil {
			return err
		} else if autoscaled {
			o.ignored = append(o.ignored, "spec.replicas")
		}
	}
	after, refusal := o.dryRun(ctx, given, live)
	if refusal != nil {
		// That may be for the very difference that is to be kept, such as a selector. The server's defaults are then missing.
		shared := o.ignoring(given)
		ownership.Share(shared, live, ownership.Scaling{Scalable: o.Resource.Scalable})
		after = ownership.Merge(live, shared)
	}
	r := restorer{estimated: refusal != nil}
	wanted := r.object(given, after, live)
	o.ignored = append(o.ignored, r.confidential...)
	c.visitGuesses(o, wanted, r.addDoubts)
	if len(r.doubts) > 0 {
		if err := o.dropDefaults(ctx, wanted, live, r.doubts); err != nil {
			o.warn("the server does not take it back as it is: %s", apply.Classify(err, given, wanted, live).Message)
			return ctx.Err()
		}
	}
	addUnenforced(wanted, o.live)
	o.warnOfAdditions(wanted)
	pinned, outcome := pinning.Pin(wanted.Object, given.Object, c.Images.For(ctx, live))
	if len(outcome.Assumed) > 0 {
		o.warn("the digest of %s cannot be found, so the release's image is taken to be the same", strings.Join(slices.Compact(outcome.Assumed), ", "))
	}
	o.wanted, err = AsReleased(&unstructured.Unstructured{Object: pinned.(map[string]any)}, m)
	return err
}

// AsReleased returns a copy of an object with what the builder and the operator add to that of a manifest,
// which settings must not undo: webhooks spare the operator's namespace, and host ports are spelled out.
func AsReleased(object *unstructured.Unstructured, m *payload.Manifest) (*unstructured.Unstructured, error) {
	raw, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	asManifest, err := m.WithJSON(raw)
	if err != nil {
		return nil, err
	}
	released, err := desiredstate.Object(asManifest, desiredstate.Inputs{})
	if err == nil && bytes.Contains(m.JSON(), []byte(names.Namespace)) {
		build.ExemptOperatorNamespace(released.Object)
	}
	return released, err
}

func (c *capture) desired(o *object, m *payload.Manifest) (*unstructured.Unstructured, error) {
	customized := o.Object
	customized.Manifest = m
	return customized.Desired(c.Inputs)
}

// ignoring returns a copy of an object to write, which leaves the ignored fields as they are.
func (o *object) ignoring(desired *unstructured.Unstructured) *unstructured.Unstructured {
	desired = desired.DeepCopy()
	for _, path := range o.ignored {
		ownership.Ignore(desired, path)
	}
	return desired
}

// dryRun returns what the operator's write would make of an object.
func (o *object) dryRun(ctx context.Context, desired, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	for tries := 1; ; tries++ {
		written, err := o.Write(ctx, write.Decision{Action: write.Apply}, o.ignoring(desired), live)
		if written.Recreated {
			return nil, errors.New("it would be replaced")
		} else if !apierrors.IsConflict(err) || tries == 5 {
			return written.Object, err
		}
		// A controller has written its status, which is no part of the comparison.
		latest, err := o.Get(ctx)
		if latest == nil {
			return nil, cmp.Or(err, errors.New("it has been deleted"))
		}
		live.SetResourceVersion(latest.GetResourceVersion())
	}
}

// dropDefaults settles each doubt about wanted by whether the server makes the same object without that field.
func (o *object) dropDefaults(ctx context.Context, wanted, live *unstructured.Unstructured, doubts []doubt) error {
	whole, err := o.dryRun(ctx, wanted, live)
	if err != nil {
		return err
	}
	if len(doubts) > maxDryRuns {
		o.warn("it differs in so much that its patch may have some of the server's defaults")
		doubts = doubts[:maxDryRuns]
	}
	for _, d := range doubts {
		value := d.parent[d.key]
		// The server would put an emptyDir back, but a reader would miss it.
		if value == nil || d.ifEmptied != nil && len(asMap(value)) > 0 || d.key == "emptyDir" {
			continue
		}
		if d.parent[d.key] = d.instead; d.instead == nil {
			delete(d.parent, d.key)
		}
		if less, err := o.dryRun(ctx, wanted, live); err != nil || !ownership.SameContent(less, whole) {
			if d.parent[d.key] = value; d.ifEmptied != nil {
				d.parent[d.key] = d.ifEmptied // An empty map may replace the live one whole.
			}
		}
	}
	return ctx.Err()
}

// warnOfAdditions names the annotations and Secret keys that the release adds, which no setting holds back.
func (o *object) warnOfAdditions(wanted *unstructured.Unstructured) {
	sections := map[string]objectpath.Path{"annotation": objectpath.Fields("metadata", "annotations")}
	if o.ID.GroupKind() == kinds.Secret {
		sections["key"] = objectpath.Fields("data")
	}
	var added []string
	for what, section := range sections {
		has, _ := section.Get(o.live.Object)
		gets, _ := section.Get(wanted.Object)
		for key := range asMap(gets) {
			if asMap(has)[key] == nil && !IsBookkeeping(key) {
				added = append(added, "the "+what+" "+redact.Key(key))
			}
		}
	}
	if slices.Sort(added); len(added) > 0 {
		o.warn("the release adds %s", strings.Join(added, ", "))
	}
}

// addUnenforced adds what Helm or kubectl wrote and adoption leaves in place with no owner, such as a
// Service's annotations. It would be missing if the operator ever had to create the object again.
func addUnenforced(wanted, live *unstructured.Unstructured) {
	kind := live.GroupVersionKind().GroupKind()
	sections := []kinds.Path{{"metadata", "labels"}, {"metadata", "annotations"}}
	if template := kinds.Of(kind).PodTemplate; template != nil && kind != kinds.Job {
		sections = append(sections, slices.Concat(template, sections[0]), slices.Concat(template, sections[1]))
	} else if kind == kinds.ConfigMap {
		sections = append(sections, kinds.Path{"data"}, kinds.Path{"binaryData"})
	}
	theirs, visible := ownership.FieldsOf(live, adopt.ClaimOn(live).Managers), redact.Mark(live.Object)
	for _, section := range sections {
		owned := theirs
		for _, name := range section {
			owned = owned.WithPrefix(fieldpath.FieldNameElement(name))
		}
		entries, _ := objectpath.Fields(section...).Get(visible)
		for key, value := range asMap(entries) {
			path := objectpath.Fields(slices.Concat(section, kinds.Path{key})...)
			_, isText := value.(string)
			// helm --create-namespace labels a namespace with its name.
			isSetting := len(section) == 1 || !IsBookkeeping(key) && (kind != kinds.Namespace || key != "name")
			if _, given := path.Get(wanted.Object); !given && isText && isSetting && !holdsPassword(value) && owned.Members.Has(fieldpath.FieldNameElement(key)) {
				path.Set(wanted.Object, value)
			}
		}
	}
}

// IsBookkeeping reports whether a label or annotation says who deployed which version, and so is no setting.
func IsBookkeeping(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return names.SteersRollout(key) || isChecksum(key) ||
		slices.Contains([]string{"helm.sh", "meta.helm.sh", "kubectl.kubernetes.io", "deployment.kubernetes.io", "deprecated.daemonset.template.generation", "chart", "heritage"}, domain) ||
		slices.Contains([]string{"app.kubernetes.io/managed-by", "app.kubernetes.io/version", "kubernetes.io/metadata.name", "kubernetes.io/change-cause"}, key)
}

// isChecksum reports whether an annotation is one with which a chart restarts pods when their configuration changes.
func isChecksum(key string) bool { return strings.Contains(key, "checksum") }
