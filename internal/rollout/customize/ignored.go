package customize

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func (w *work) ignoreFields() {
	for i, entry := range w.settings.IgnoredFields {
		var touched []payload.ID
		if len(entry.Paths) == 0 {
			w.fault("ignoredFields[%d]: it has no paths", i)
		}
		for _, text := range entry.Paths {
			ids, err := w.ignore(entry.Target, text)
			if err != nil {
				w.fault("ignoredFields[%d]: %v", i, err)
				break
			}
			touched = append(touched, slices.DeleteFunc(ids, func(id payload.ID) bool { return slices.Contains(touched, id) })...)
		}
		w.Ignored = append(w.Ignored, touched)
	}
}

// ignore notes a path on the objects of a target. Package ownership obeys the note.
func (w *work) ignore(target settings.Target, text string) ([]payload.ID, error) {
	path, err := objectpath.Parse(text)
	if err != nil {
		return nil, err
	} else if !mayIgnore(path) {
		return nil, fmt.Errorf("%s cannot be ignored; of apiVersion, kind, status and metadata, only a single label or annotation can", text)
	}
	probe := map[string]any{}
	path.Set(probe, nil)
	return w.each(target, func(d *draft) error { return fits(target, d, probe) }, func(d *draft) error {
		if _, found := path.Item().Get(d.edit()); !found {
			return misfit{fmt.Errorf("it has no item on the way to %s", text)}
		}
		object := &unstructured.Unstructured{Object: d.edit()}
		if holdsImage(object, path) {
			return errors.New(text + " holds an image: change that with a patch, or leave the whole object to others with spec.overrides")
		}
		ownership.Ignore(object, text)
		return nil
	})
}

func mayIgnore(path objectpath.Path) bool {
	if path[0].Name == "metadata" {
		return len(path) == 3 && (path[1].Name == "labels" || path[1].Name == "annotations") && !path[2].IsItem && !names.SteersRollout(path[2].Name)
	}
	return !slices.Contains([]string{"apiVersion", "kind", "status"}, path[0].Name)
}

// holdsImage reports whether an image is at or below a path. With that ignored, an update would not change what runs.
func holdsImage(object *unstructured.Unstructured, path objectpath.Path) bool {
	without := object.DeepCopy()
	path.Remove(without.Object)
	_, holds := changedImage(images(without.Object), images(object.Object))
	return holds
}
