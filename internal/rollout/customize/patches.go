package customize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// misfit says that an object lacks what a setting is about. Its target passes over such an object.
type misfit struct{ error }

// each calls change for the objects of a target that the cluster gets, and returns those that it has changed.
// fits first judges by the kind alone. It is an error if every object is a misfit.
func (w *work) each(target settings.Target, fits, change func(*draft) error) (touched []payload.ID, err error) {
	matched, err := w.matching(target)
	if err != nil {
		return nil, err
	}
	var passedOver error
	fitted := false
	for _, d := range matched {
		err := fits(d)
		if err == nil && d.applied {
			err = change(d)
		} else if err == nil {
			// It still has its placeholders, so only a misfit counts.
			if err = change(&draft{Manifest: d.Manifest}); !errors.As(err, &misfit{}) {
				err = nil
			}
		}
		switch {
		case err == nil:
			if fitted = true; d.applied && !slices.Contains(touched, d.ID) {
				touched = append(touched, d.ID)
			}
		case !errors.As(err, &misfit{}):
			return nil, fmt.Errorf("%s: %w", d.ID, err)
		case passedOver == nil || kinds.Of(d.ID.GroupKind()).WorkloadResource != "": // That is the likeliest to be meant.
			passedOver = fmt.Errorf("it does not apply to %s: %w", d.ID, err)
		}
	}
	if !fitted {
		return nil, passedOver
	}
	return touched, nil
}

func (w *work) patch() {
	seen := map[string]bool{}
	for _, p := range w.settings.Patches {
		touched, err := w.applyPatch(p)
		if err == nil && (p.Name == "" || seen[p.Name]) {
			err = errors.New("it needs a name of its own")
		}
		if err != nil {
			w.fault("patch %q: %v", p.Name, err)
		}
		w.Patched, seen[p.Name] = append(w.Patched, touched), true
	}
}

func (w *work) applyPatch(p settings.Patch) ([]payload.ID, error) {
	patch := p.Fields()
	if _, err := p.Expiry(); err != nil {
		return nil, err
	} else if len(patch) == 0 {
		return nil, errors.New("its patch must be a mapping of the fields to change")
	}
	return w.each(p.Target, func(d *draft) error { return fits(p.Target, d, patchFor(d, patch)) }, func(d *draft) error {
		after, err := merge(d, patchFor(d, patch))
		if err == nil {
			err = checkChange(d.edit(), after)
		}
		if err == nil {
			err = d.checkImages(after, p.AllowImageChange)
		}
		if err == nil {
			d.content = after
		}
		return err
	})
}

// patchFor returns a copy of a patch. For a CronJob, spec.template is moved to where that keeps its pods' template.
func patchFor(d *draft, patch map[string]any) map[string]any {
	patch = runtime.DeepCopyJSON(patch)
	if template, found, _ := unstructured.NestedFieldNoCopy(patch, "spec", "template"); found && d.ID.GroupKind() == kinds.CronJob {
		if unstructured.SetNestedField(patch, template, kinds.Of(kinds.CronJob).PodTemplate...) == nil {
			unstructured.RemoveNestedField(patch, "spec", "template")
		}
	}
	return patch
}

// fits checks a patch, or an object that has only an ignored field, against the kind of a draft.
func fits(target settings.Target, d *draft, content map[string]any) error {
	if builtIn(d.GVK()) == nil && target.Kind == "" && (len(content) > 1 || content["metadata"] == nil) {
		return misfit{errors.New("the target must give its kind for anything but metadata")}
	}
	if err := checkFields(d.GVK(), content); err != nil {
		return misfit{err}
	}
	return nil
}

// merge returns what a patch makes of a draft.
func merge(d *draft, patch map[string]any) (after map[string]any, err error) {
	if typed := builtIn(d.GVK()); typed != nil {
		return strategicMerge(d.edit(), patch, typed)
	}
	original, err := json.Marshal(d.edit())
	body, patchErr := json.Marshal(patch)
	if err := cmp.Or(err, patchErr); err != nil {
		return nil, err
	}
	merged, err := jsonpatch.MergePatch(original, body)
	if err != nil {
		return nil, err
	}
	return after, kjson.UnmarshalCaseSensitivePreserveInts(merged, &after)
}

// checkChange refuses what no patch may do.
func checkChange(before, after map[string]any) error {
	old, next := &unstructured.Unstructured{Object: before}, &unstructured.Unstructured{Object: after}
	differs := func(field string) bool { return !reflect.DeepEqual(before[field], after[field]) }
	switch {
	case differs("apiVersion") || differs("kind") || old.GetName() != next.GetName() || old.GetNamespace() != next.GetNamespace():
		return errors.New("a patch cannot change an object's identity")
	case directives(after) > directives(before):
		return errors.New("a directive such as $patch works only in a list that merges by a key; give any other list whole")
	case workload.IsOperator(old) && workload.Stopped(next):
		return errors.New("a patch cannot stop the operator, which could then not undo it")
	case differs("status"):
		return errors.New("a patch cannot change status")
	case old.GroupVersionKind().GroupKind() == kinds.Secret && (differs("data") || differs("stringData")):
		return errors.New("a patch cannot change a Secret's data, since settings are not secret: ignore the field, and write it yourself")
	}
	for _, section := range []string{"labels", "annotations"} {
		had, _, _ := unstructured.NestedNullCoercingStringMap(before, "metadata", section)
		has, _, err := unstructured.NestedNullCoercingStringMap(after, "metadata", section)
		if err != nil {
			return fmt.Errorf("metadata.%s holds only text; put true or 1 in quotes", section)
		}
		for _, key := range slices.Sorted(maps.Keys(labels.Merge(had, has))) {
			was, wasSet := had[key]
			if is, isSet := has[key]; names.SteersRollout(key) && (is != was || isSet != wasSet) {
				return fmt.Errorf("a patch cannot change %s, which says where or how the object is applied", key)
			}
		}
	}
	if name, found := newContainerWithoutImage(old, next); found {
		return misfit{fmt.Errorf("it has no container %q", name)}
	}
	return nil
}
