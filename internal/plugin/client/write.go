package client

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// SetPaused changes spec.paused of the settings, and creates them if a pause needs that.
func (c *Client) SetPaused(ctx context.Context, paused bool) error {
	patch := fmt.Appendf(nil, `{"spec":{"paused":%t}}`, paused)
	err := retry.OnError(retry.DefaultRetry, apierrors.IsAlreadyExists, func() error {
		_, err := c.resource(settingsSpec()).Patch(ctx, settings.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
		if !apierrors.IsNotFound(err) {
			return err
		} else if !paused {
			return nil
		}
		object := newSettings(map[string]any{"paused": true})
		_, err = c.resource(settingsSpec()).Create(ctx, object, metav1.CreateOptions{FieldManager: names.PluginFieldManager})
		return err
	})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("this cluster does not serve %s, so its operator cannot be paused: upstream's operator has no pause", settings.Kind)
	} else if err != nil {
		return fmt.Errorf("writing %s %s: %w", settings.Kind, settings.Name, err)
	}
	return nil
}

// Settings reads the spec of the settings, which is zero if there are none.
func (c *Client) Settings(ctx context.Context) (settings.Spec, error) { return c.settings(ctx) }

// UpdateSettings stores what change makes of the settings, which it creates if need be, and reports whether
// they differ. It sends the whole object, since a merge patch could not carry the nulls within a patch.
func (c *Client) UpdateSettings(ctx context.Context, change func(*unstructured.Unstructured) error) (changed bool, err error) {
	err = retry.OnError(retry.DefaultRetry, func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }, func() error {
		before, err := c.resource(settingsSpec()).Get(ctx, settings.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			before = newSettings(map[string]any{})
		} else if err != nil {
			return err
		}
		object := before.DeepCopy()
		err = change(object)
		switch changed = !reflect.DeepEqual(before, object); {
		case err != nil || !changed:
		case before.GetUID() == "":
			_, err = c.resource(settingsSpec()).Create(ctx, object, metav1.CreateOptions{FieldManager: names.PluginFieldManager, FieldValidation: metav1.FieldValidationStrict})
		default:
			_, err = c.resource(settingsSpec()).Update(ctx, object, metav1.UpdateOptions{FieldManager: names.PluginFieldManager, FieldValidation: metav1.FieldValidationStrict})
		}
		return err
	})
	if err != nil {
		return false, fmt.Errorf("writing %s %s: %w", settings.Kind, settings.Name, err)
	}
	return changed, nil
}

func newSettings(spec map[string]any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(settings.Resource().GroupVersion().WithKind(settings.Kind))
	object.SetName(settings.Name)
	return object
}

// PatchVersion sends a merge patch to the ClusterVersion.
func (c *Client) PatchVersion(ctx context.Context, patch []byte) (*configv1.ClusterVersion, error) {
	object, err := c.resource(VersionSpec()).Patch(ctx, names.ClusterVersion, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.PluginFieldManager})
	if err != nil {
		return nil, fmt.Errorf("writing ClusterVersion %s: %w", names.ClusterVersion, err)
	}
	return watch.Typed[configv1.ClusterVersion](object), nil
}

// AnnotateVersion merges annotations into the ClusterVersion's.
func (c *Client) AnnotateVersion(ctx context.Context, annotations map[string]string) error {
	patch, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}})
	if err == nil {
		_, err = c.PatchVersion(ctx, patch)
	}
	return err
}

// CreateVersion creates the ClusterVersion.
func (c *Client) CreateVersion(ctx context.Context, spec configv1.ClusterVersionSpec, annotations map[string]string) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		return err
	}
	object := &unstructured.Unstructured{Object: map[string]any{"spec": fields}}
	object.SetGroupVersionKind(configv1.GroupVersion.WithKind("ClusterVersion"))
	object.SetName(names.ClusterVersion)
	object.SetAnnotations(annotations)
	_, err = c.resource(VersionSpec()).Create(ctx, object, metav1.CreateOptions{FieldManager: names.PluginFieldManager})
	return err
}
