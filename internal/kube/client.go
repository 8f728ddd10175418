// Package kube is the connection to the API server for code that must handle every kind.
package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// FieldManager is the name under which we own fields. Upstream's writes go by the same name.
const FieldManager = "cluster-version-operator"

// RequestTimeout bounds every request but a watch. It outlasts the slowest admission webhook.
const RequestTimeout = 35 * time.Second

// Client talks to one API server over one connection pool.
type Client struct {
	Dynamic  dynamic.Interface
	Metadata metadata.Interface
	Core     corev1client.CoreV1Interface

	raw       rest.Interface
	discovery singleflight.Group
	mu        sync.Mutex
	served    map[schema.GroupVersion]map[string]Resource
}

// Resource is how the server serves a kind.
type Resource struct {
	schema.GroupVersionResource
	Namespaced bool
}

// New connects without a client-side rate limit: callers bound their concurrency, and the
// server's 429 replies are obeyed.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	if config.WarningHandler == nil && config.WarningHandlerWithContext == nil {
		config.WarningHandlerWithContext = &warnOnce{}
	}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", config.Host, err)
	}
	c := &Client{served: map[schema.GroupVersion]map[string]Resource{}}
	if c.Dynamic, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Metadata, err = metadata.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Core, err = corev1client.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.raw, err = rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), httpClient); err != nil {
		return nil, err
	}
	return c, nil
}

// In returns the client for a resource in a namespace, which a cluster-scoped resource ignores.
func (c *Client) In(resource Resource, namespace string) dynamic.ResourceInterface {
	if !resource.Namespaced {
		namespace = ""
	}
	return c.Dynamic.Resource(resource.GroupVersionResource).Namespace(namespace)
}

// Resource finds how a kind is served. It asks about that kind's API group alone, so a dead
// aggregated API costs only its own objects. A kind that is not served gives an error that
// meta.IsNoMatchError accepts, and is asked about again the next time.
func (c *Client) Resource(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	if resource, ok := c.cached(gvk); ok {
		return resource, nil
	}
	gv := gvk.GroupVersion()
	if _, err, _ := c.discovery.Do(gv.String(), func() (any, error) { return nil, c.discover(ctx, gv) }); err != nil {
		return Resource{}, fmt.Errorf("discovering %s: %w", gv, err)
	}
	if resource, ok := c.cached(gvk); ok {
		return resource, nil
	}
	return Resource{}, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
}

// Forget drops what is known of a kind, after the server has stopped serving it.
func (c *Client) Forget(gvk schema.GroupVersionKind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.served[gvk.GroupVersion()], gvk.Kind)
}

func (c *Client) cached(gvk schema.GroupVersionKind) (Resource, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	resource, ok := c.served[gvk.GroupVersion()][gvk.Kind]
	return resource, ok
}

func (c *Client) discover(ctx context.Context, gv schema.GroupVersion) error {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	prefix := "/apis"
	if gv.Group == "" {
		prefix = "/api"
	}
	var list metav1.APIResourceList
	body, err := c.raw.Get().AbsPath(path.Join(prefix, gv.Group, gv.Version)).SetHeader("Accept", "application/json").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, &list)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	kinds := map[string]Resource{}
	for _, r := range list.APIResources {
		if _, taken := kinds[r.Kind]; !taken && !strings.Contains(r.Name, "/") {
			kinds[r.Kind] = Resource{GroupVersionResource: gv.WithResource(r.Name), Namespaced: r.Namespaced}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.served[gv] = kinds
	return nil
}
