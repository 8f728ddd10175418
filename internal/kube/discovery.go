package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
)

// missLifetime is how long "not served" is cached, so that the objects which wait for one CRD share a request.
const missLifetime = 100 * time.Millisecond

// Resource finds how a kind is served. It asks about that kind's API group alone, so a dead
// aggregated API costs only its own objects. A kind that is not served gives an error that
// meta.IsNoMatchError accepts.
func (c *Client) Resource(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	resource, ok, fresh := c.cached(gvk)
	if !ok && !fresh {
		gv := gvk.GroupVersion()
		if _, err, _ := c.discovery.Do(gv.String(), func() (any, error) { return nil, c.discover(ctx, gv) }); err != nil {
			return Resource{}, fmt.Errorf("discovering %s: %w", gv, err)
		}
		resource, ok, _ = c.cached(gvk)
	}
	if !ok {
		return Resource{}, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
	}
	return resource, nil
}

// AnyVersion is Resource for work that names an object without reading its fields. If the given
// version is not served, another version of the kind will do.
func (c *Client) AnyVersion(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	resource, err := c.Resource(ctx, gvk)
	if !meta.IsNoMatchError(err) || gvk.Group == "" {
		return resource, err
	}
	var group metav1.APIGroup
	if err := c.getJSON(ctx, path.Join("/apis", gvk.Group), &group); err != nil {
		return Resource{}, fmt.Errorf("discovering %s: %w", gvk.Group, err)
	}
	for _, version := range group.Versions {
		if resource, err := c.Resource(ctx, gvk.GroupKind().WithVersion(version.Version)); !meta.IsNoMatchError(err) {
			return resource, err
		}
	}
	return Resource{}, err
}

// Serves asks the server whether it serves a kind now, whatever is known of that already.
func (c *Client) Serves(ctx context.Context, gvk schema.GroupVersionKind) (bool, error) {
	if err := c.discover(ctx, gvk.GroupVersion()); err != nil {
		return false, err
	}
	_, ok, _ := c.cached(gvk)
	return ok, nil
}

// Version asks the server for its version of Kubernetes.
func (c *Client) Version(ctx context.Context) (info version.Info, err error) {
	err = c.getJSON(ctx, "/version", &info)
	return info, err
}

// Forget drops what is known of a kind, after the server has stopped serving it.
func (c *Client) Forget(gvk schema.GroupVersionKind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.served[gvk.GroupVersion()], gvk.Kind)
}

func (c *Client) cached(gvk schema.GroupVersionKind) (resource Resource, ok, fresh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	resource, ok = c.served[gvk.GroupVersion()][gvk.Kind]
	return resource, ok, time.Since(c.asked[gvk.GroupVersion()]) < missLifetime
}

func (c *Client) discover(ctx context.Context, gv schema.GroupVersion) error {
	prefix := "/apis"
	if gv.Group == "" {
		prefix = "/api"
	}
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, path.Join(prefix, gv.Group, gv.Version), &list); err != nil {
		return err
	}
	kinds := map[string]Resource{}
	for _, r := range list.APIResources {
		if _, taken := kinds[r.Kind]; !taken && !strings.Contains(r.Name, "/") {
			scalable := slices.ContainsFunc(list.APIResources, func(other metav1.APIResource) bool { return other.Name == r.Name+"/scale" })
			kinds[r.Kind] = Resource{GroupVersionResource: gv.WithResource(r.Name), Namespaced: r.Namespaced, Scalable: scalable}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.served[gv], c.asked[gv] = kinds, time.Now()
	return nil
}

// getJSON leaves into empty if the server has no such path.
func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	body, err := c.raw.Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}
