package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// file is one file of a volume. A nil mode stands for the volume's default.
type file struct {
	data []byte
	mode *int32
}

// files are those of one volume, by path.
type files map[string]file

// layOut makes the container's root directory anew, from its image and its volumes.
func (p *pod) layOut(ctx context.Context, image image) error {
	if err := errors.Join(os.RemoveAll(p.root), image.link(p.root)); err != nil {
		return err
	}
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, m := range p.object.Spec.Containers[0].VolumeMounts {
		// The API server has checked that there is one.
		volume := p.object.Spec.Volumes[slices.IndexFunc(p.object.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name })]
		content, err := p.content(ctx, volume)
		if err == nil {
			err = mount(root, m.MountPath, content, volume.EmptyDir != nil && !m.ReadOnly)
		}
		if err != nil {
			return fmt.Errorf("volume %s: %w", volume.Name, err)
		}
	}
	return nil
}

// projection returns a volume as the projected one with the same files, or nil if there can be none.
func projection(volume corev1.Volume) *corev1.ProjectedVolumeSource {
	one := func(mode *int32, source corev1.VolumeProjection) *corev1.ProjectedVolumeSource {
		return &corev1.ProjectedVolumeSource{DefaultMode: mode, Sources: []corev1.VolumeProjection{source}}
	}
	switch secret, configMap, downward := volume.Secret, volume.ConfigMap, volume.DownwardAPI; {
	case volume.EmptyDir != nil:
		return &corev1.ProjectedVolumeSource{}
	case secret != nil:
		return one(secret.DefaultMode, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: secret.SecretName}, Items: secret.Items, Optional: secret.Optional,
		}})
	case configMap != nil:
		return one(configMap.DefaultMode, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: configMap.LocalObjectReference, Items: configMap.Items, Optional: configMap.Optional,
		}})
	case downward != nil:
		return one(downward.DefaultMode, corev1.VolumeProjection{DownwardAPI: &corev1.DownwardAPIProjection{Items: downward.Items}})
	}
	return volume.Projected
}

// content returns the files of a volume, each with its mode.
func (p *pod) content(ctx context.Context, volume corev1.Volume) (files, error) {
	projected := projection(volume)
	if projected == nil {
		return nil, errors.New("the sandbox supports only emptyDir, configMap, secret, downwardAPI and projected volumes")
	}
	all := files{}
	for _, source := range projected.Sources {
		some, err := p.project(ctx, source)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, some)
	}
	for name, f := range all {
		mode := *cmp.Or(f.mode, projected.DefaultMode, new(int32(0o644)))
		if security := p.object.Spec.SecurityContext; security != nil && security.FSGroup != nil {
			mode |= 0o444 // A kubelet would let that group read it, and put the container in the group.
		}
		all[name] = file{f.data, &mode}
	}
	return all, nil
}

func (p *pod) project(ctx context.Context, source corev1.VolumeProjection) (files, error) {
	switch {
	case source.ServiceAccountToken != nil:
		token, err := p.token(ctx, source.ServiceAccountToken.Audience)
		// A kubelet sees to it that the container's user can read a token, whatever the default mode.
		return files{source.ServiceAccountToken.Path: {[]byte(token), new(int32(0o644))}}, err
	case source.Secret != nil:
		data, err := p.secretData(ctx, source.Secret.Name)
		return pick(data, err, source.Secret.Items, ptr.Deref(source.Secret.Optional, false))
	case source.ConfigMap != nil:
		data, err := p.configMapData(ctx, source.ConfigMap.Name)
		return pick(data, err, source.ConfigMap.Items, ptr.Deref(source.ConfigMap.Optional, false))
	case source.DownwardAPI != nil:
		all := files{}
		for _, item := range source.DownwardAPI.Items {
			value, ok := p.field(item.FieldRef)
			if !ok {
				return nil, fmt.Errorf("the sandbox does not support the source of file %s", item.Path)
			}
			all[item.Path] = file{[]byte(value), item.Mode}
		}
		return all, nil
	}
	return nil, errors.New("the sandbox projects only tokens, Secrets, ConfigMaps and the pod's fields")
}

func (p *pod) secretData(ctx context.Context, name string) (map[string][]byte, error) {
	secret, err := p.node.kube.CoreV1().Secrets(p.object.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return secret.Data, nil
}

func (p *pod) configMapData(ctx context.Context, name string) (map[string][]byte, error) {
	if name == rootCAName {
		return map[string][]byte{corev1.ServiceAccountRootCAKey: p.node.config.CAData}, nil
	}
	configMap, err := p.node.kube.CoreV1().ConfigMaps(p.object.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return data, nil
}

// pick returns the files for the data of a Secret or ConfigMap, or for the error in reading it.
// With no items, each key is a file.
func pick(data map[string][]byte, err error, items []corev1.KeyToPath, optional bool) (files, error) {
	if err != nil && (!optional || !apierrors.IsNotFound(err)) {
		return nil, err
	}
	picked := files{}
	if len(items) == 0 {
		for key, value := range data {
			picked[key] = file{data: value}
		}
	}
	for _, item := range items {
		if value, ok := data[item.Key]; ok {
			picked[item.Path] = file{value, item.Mode}
		} else if !optional {
			return nil, fmt.Errorf("there is no key %s", item.Key)
		}
	}
	return picked, nil
}

func mount(root *os.Root, at string, content files, writable bool) error {
	dir := path.Join(".", at)
	errs := []error{root.RemoveAll(dir), root.MkdirAll(dir, 0o755)}
	if writable {
		errs = append(errs, root.Chmod(dir, 0o777))
	}
	for name, f := range content {
		name = path.Join(dir, name)
		errs = append(errs, root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, f.data, fs.FileMode(*f.mode).Perm()))
	}
	return errors.Join(errs...)
}
