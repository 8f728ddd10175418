package watch

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second
	// pollPeriod is how often a kind that cannot be watched is listed.
	pollPeriod = 10 * time.Second
	// A new CRD reaches each API server at its own pace, so a woken source asks for this long.
	settleTime = 15 * time.Second
	// unwatchedPeriod is how often an unserved API is tried while CRDs cannot be watched.
	unwatchedPeriod = time.Minute
)

// run lists and watches until ctx ends.
func (s *Source[T]) run(ctx context.Context, hub *Hub) {
	woken, unsubscribe := hub.subscribe(s.spec.Resource)
	defer unsubscribe()
	log := klog.FromContext(ctx).WithValues("resource", s.spec.Resource.GroupResource().String())
	delay := firstRetry
	var wokenAt time.Time
	for ctx.Err() == nil {
		started := time.Now()
		round := &round[T]{source: s, client: hub.client}
		err := round.run(klog.NewContext(ctx, log.V(2)))
		if round.listed {
			s.watchCut()
		}
		if time.Since(started) > lastRetry {
			delay = firstRetry
		}
		pause, parked := wait.Jitter(delay, 0.2), false
		switch {
		case ctx.Err() != nil:
			return
		case round.listed && (apierrors.IsMethodNotSupported(err) || apierrors.IsForbidden(err)):
			log.V(4).Info("Polling, because the kind cannot be watched", "reason", err)
			pause = pollPeriod
		case round.listed:
		case apierrors.IsNotFound(err):
			s.replace(map[Key]item[T]{}, "", NotServed)
			parked = time.Since(wokenAt) > settleTime
		case s.fail(err):
			log.Info("Cannot list; still trying", "reason", err)
		}
		delay = min(2*delay, lastRetry)
		if parked {
			pause = unwatchedPeriod
		}
		if sleep(ctx, pause, woken, func() bool { return parked && hub.seesNewAPIs() }) {
			wokenAt, delay = time.Now(), firstRetry
		}
	}
}

// sleep waits out the pause, over and over while again says so, and reports whether a signal ended it.
func sleep(ctx context.Context, pause time.Duration, signal <-chan struct{}, again func() bool) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-signal:
			return true
		case <-time.After(pause):
			if !again() {
				return false
			}
		}
	}
}

// round is one list and the watches that follow from it. It is the reflector's client and its store.
type round[T any] struct {
	source *Source[T]
	client *kube.Client
	items  map[Key]item[T]
	listed bool
	// failed is set if the last watch could not be opened. Otherwise ends is when it should end.
	failed bool
	ends   time.Time
}

func (r *round[T]) run(ctx context.Context) error {
	lw := &cache.ListWatch{ListWithContextFunc: r.list, WatchFuncWithContext: r.watch}
	reflector := cache.NewReflectorWithOptions(cache.ToListWatcherWithWatchListSemantics(lw, r), nil, r, cache.ReflectorOptions{
		Name:            "watch",
		Logger:          new(klog.FromContext(ctx).V(2)),
		TypeDescription: r.source.spec.Resource.GroupResource().String(),
		MinWatchTimeout: 30 * time.Minute,
		Backoff:         &wait.Backoff{Duration: 2 * firstRetry, Factor: 2, Jitter: 0.2, Steps: 5, Cap: 3 * time.Second},
	})
	return reflector.ListAndWatchWithContext(ctx)
}

// IsWatchListSemanticsUnSupported keeps the reflector to plain lists. Many servers refuse a
// streamed one, at the cost of a request, and the rest end it only at their next bookmark.
func (r *round[T]) IsWatchListSemanticsUnSupported() bool { return true }

func (r *round[T]) narrow(options metav1.ListOptions) metav1.ListOptions {
	options.LabelSelector, options.FieldSelector = r.source.spec.Labels, r.source.spec.Fields
	if name := r.source.spec.Name; name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	return options
}

// list summarizes one page at a time, so whole objects never pile up, and hands the reflector only
// the version. It reads the current state: a stale list would pass for drift.
func (r *round[T]) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	if err := r.source.checkGuard(ctx); err != nil {
		return nil, err
	}
	items := map[Key]item[T]{}
	options := r.narrow(metav1.ListOptions{Limit: 500})
	if spec := r.source.spec; spec.Resource.Resource == "customresourcedefinitions" && !spec.MetadataOnly {
		options.Limit = 20 // Their schemas are large.
	}
	for {
		page, err := r.page(ctx, options)
		if err != nil {
			return nil, err
		}
		for i := range page.Items {
			key, summary := r.source.itemFor(&page.Items[i])
			items[key] = summary
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			r.items = items
			return &metav1.List{ListMeta: metav1.ListMeta{ResourceVersion: page.GetResourceVersion()}}, nil
		}
	}
}

func (r *round[T]) page(ctx context.Context, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	spec := r.source.spec
	if !spec.MetadataOnly {
		return r.client.Dynamic.Resource(spec.Resource).Namespace(spec.Namespace).List(ctx, options)
	}
	list, err := r.client.Metadata.Resource(spec.Resource).Namespace(spec.Namespace).List(ctx, options)
	if err != nil {
		return nil, err
	}
	page := &unstructured.UnstructuredList{}
	page.SetResourceVersion(list.ResourceVersion)
	page.SetContinue(list.Continue)
	for i := range list.Items {
		object, err := asUnstructured(&list.Items[i])
		if err != nil {
			return nil, err
		}
		page.Items = append(page.Items, *object)
	}
	return page, nil
}

func (r *round[T]) watch(ctx context.Context, options metav1.ListOptions) (w apiwatch.Interface, err error) {
	if r.failed || time.Until(r.ends) > time.Second {
		r.source.watchCut()
	}
	defer func() {
		if r.failed = err != nil; err == nil {
			lifetime := time.Duration(ptr.Deref(options.TimeoutSeconds, 0)) * time.Second
			r.ends = time.Now().Add(lifetime)
			r.source.watching(lifetime)
		}
	}()
	if err := r.source.checkGuard(ctx); err != nil {
		return nil, err
	}
	spec := r.source.spec
	if spec.MetadataOnly {
		return r.client.Metadata.Resource(spec.Resource).Namespace(spec.Namespace).Watch(ctx, r.narrow(options))
	}
	return r.client.Dynamic.Resource(spec.Resource).Namespace(spec.Namespace).Watch(ctx, r.narrow(options))
}

func asUnstructured(object any) (*unstructured.Unstructured, error) {
	switch o := object.(type) {
	case *unstructured.Unstructured:
		return o, nil
	case *metav1.PartialObjectMetadata:
		o.ManagedFields = nil
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
		return &unstructured.Unstructured{Object: content}, err
	}
	return nil, fmt.Errorf("the watch delivered a %T", object)
}

func (r *round[T]) event(object any, deleted bool) error {
	u, err := asUnstructured(object)
	if err == nil {
		r.source.apply(u, deleted)
	}
	return err
}

func (r *round[T]) Add(object any) error    { return r.event(object, false) }
func (r *round[T]) Update(object any) error { return r.event(object, false) }
func (r *round[T]) Delete(object any) error { return r.event(object, true) }
func (r *round[T]) Resync() error           { return nil }

func (r *round[T]) Replace(_ []any, version string) error {
	r.source.replace(r.items, version, Synced)
	r.items, r.listed = nil, true
	return nil
}
