package customize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// draft is a manifest while it is customized.
type draft struct {
	*payload.Manifest
	// selected is set if it passes the inclusion annotations, and applied if the cluster gets it. Only
	// then is it changed. The others still count as matches, so that no change of selection makes settings bad.
	selected, applied bool
	// content is nil until it is needed, and labels likewise.
	content map[string]any
	labels  labels.Set
	// allowedImages are those of the release, or of the last patch that was allowed to change them. It is nil until the first patch.
	allowedImages map[string][]string
}

func newDrafts(all, selected, applied []*payload.Manifest) []*draft {
	drafts, selects, gets := make([]*draft, len(all)), sets.New(selected...), sets.New(applied...)
	for i, m := range all {
		drafts[i] = &draft{Manifest: m, selected: selects.Has(m), applied: gets.Has(m)}
	}
	return drafts
}

// edit returns the object, to be changed in place.
func (d *draft) edit() map[string]any {
	if d.content == nil {
		object, _ := d.Object() // It was decoded when the release was loaded.
		d.content = object.Object
	}
	return d.content
}

// manifest returns the release's own if nothing has changed.
func (d *draft) manifest() (*payload.Manifest, error) {
	if d.content == nil {
		return d.Manifest, nil
	}
	if original, err := d.Object(); err != nil || reflect.DeepEqual(original.Object, d.content) {
		return d.Manifest, err
	}
	raw, err := json.Marshal(d.content)
	if err != nil {
		return nil, err
	}
	return d.WithJSON(raw)
}

func (d *draft) deletes() bool { return write.Deletes(d.Manifest) }

// labelSet returns the labels as they are before any patch.
func (d *draft) labelSet() labels.Set {
	if d.labels == nil {
		var head struct{ Metadata struct{ Labels labels.Set } }
		_ = json.Unmarshal(d.JSON(), &head) // The server reports labels that are no text.
		d.labels = labels.Merge(head.Metadata.Labels, nil)
	}
	return d.labels
}

// ComponentOf returns the name of a manifest's component.
func ComponentOf(m *payload.Manifest) string {
	optional, _ := m.Annotation(names.ComponentAnnotation)
	if optional != "" {
		return optional
	}
	_, component := m.RunLevel()
	return component
}

// matching returns the drafts that a target selects, whether or not the cluster gets them. It is an error if there is none.
func (w *work) matching(target settings.Target) (matched []*draft, err error) {
	if target == (settings.Target{}) {
		return nil, errors.New("its target is empty; labelSelector: {} selects every object")
	}
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(target.LabelSelector, &metav1.LabelSelector{}))
	if err != nil {
		return nil, fmt.Errorf("its labelSelector is invalid: %w", err)
	}
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	for _, d := range w.drafts {
		// A broad target must not break the operator, which would then be unable to undo that.
		spared := target.Name == "" && target.Component == "" && d.FromOperator()
		if is(target.Name, d.ID.Name) && is(target.Namespace, d.ID.Namespace) && is(target.Group, d.ID.Group) &&
			(target.Kind == "" || strings.EqualFold(target.Kind, d.ID.Kind)) && !spared && !d.deletes() &&
			(target.Component == "" || target.Component == ComponentOf(d.Manifest)) && (selector.Empty() || selector.Matches(d.labelSet())) {
			matched = append(matched, d)
		}
	}
	if len(matched) == 0 {
		return nil, fmt.Errorf("its target (%s) matches nothing in release %s", target, w.release.Version)
	}
	return matched, nil
}
