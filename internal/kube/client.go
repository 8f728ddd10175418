// Package kube is the connection to the API server for code that must handle every kind.
package kube

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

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
	asked     map[schema.GroupVersion]time.Time
}

// Resource is how the server serves a kind.
type Resource struct {
	schema.GroupVersionResource
	Namespaced bool
	// Scalable is set if it has the scale subresource.
	Scalable bool
}

// New connects without a client-side rate limit: callers bound their concurrency, and the
// server's 429 replies are obeyed.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return applyEscaper{next} })
	if config.WarningHandler == nil && config.WarningHandlerWithContext == nil {
		config.WarningHandlerWithContext = &warnOnce{}
	}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", config.Host, err)
	}
	c := &Client{served: map[schema.GroupVersion]map[string]Resource{}, asked: map[schema.GroupVersion]time.Time{}}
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
