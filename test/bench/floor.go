package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// floorRun measures what the API server alone costs. It applies the objects that change, already
// loaded, eight at a time and without run levels, and adds the delay once for each wait on operators.
type floorRun struct {
	figures figures
	delay   time.Duration
}

func (f floorRun) measure(ctx context.Context, s *sandbox.Sandbox) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	from, to := s.Releases[0], s.Releases[1]
	if err := f.apply(ctx, s, from.Objects, 1, installTime, installRequests); err != nil {
		return err
	}
	if err := sleep(ctx, settle); err != nil {
		return err
	}
	var changed []release.Object
	waits := map[string]bool{}
	for _, o := range to.Objects {
		_, existed := from.Find(o.ID)
		switch {
		case !(check.Update{From: from, To: to}).Changed(o), existed && o.CreateOnly && !o.Delete, !existed && o.Delete:
		case o.Kind == "ClusterOperator" || o.Kind == "Job":
			waits[o.Level] = true
		default:
			changed = append(changed, o)
		}
	}
	return f.apply(ctx, s, changed, len(waits), updateTime, updateRequests)
}

func (f floorRun) apply(ctx context.Context, s *sandbox.Sandbox, objects []release.Object, waits int, seconds, requests measure) error {
	kube, err := kubernetes.NewForConfig(s.Plane.Config(controlplane.Operator))
	if err != nil {
		return err
	}
	// Nothing else can be created before these.
	prerequisite := func(o release.Object) bool { return o.Kind == "Namespace" || o.Kind == "CustomResourceDefinition" }
	first := slices.DeleteFunc(slices.Clone(objects), func(o release.Object) bool { return !prerequisite(o) })
	others := slices.DeleteFunc(slices.Clone(objects), prerequisite)

	var refused atomic.Int32
	mark, began := s.Plane.Mark(), time.Now()
	for _, batch := range [][]release.Object{first, others} {
		mapper, err := mapperFor(ctx, s, batch)
		if err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(8)
		for _, o := range batch {
			if o.Delete && seconds == installTime {
				continue
			}
			group.Go(func() error {
				err := write(ctx, kube.RESTClient(), mapper, o)
				// What plain apply refuses counts as done, which can only lower the floor.
				if apierrors.IsInvalid(err) || apierrors.IsInternalError(err) || apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) {
					refused.Add(1)
					return nil
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	f.figures.add(seconds, (time.Since(began) + time.Duration(waits)*f.delay).Seconds())
	fmt.Fprintf(os.Stderr, "  %d objects, of which %d that plain apply refuses count as done; waits: %d\n", len(objects), refused.Load(), waits)
	count, err := countRequests(s, mark)
	f.figures.add(requests, count)
	return err
}

// mapperFor waits until the kind of every object to apply is served.
func mapperFor(ctx context.Context, s *sandbox.Sandbox, objects []release.Object) (mapper meta.RESTMapper, err error) {
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		if mapper, err = check.Mapper(s); err != nil {
			return false, err
		}
		return !slices.ContainsFunc(objects, func(o release.Object) bool {
			_, err := mapper.RESTMapping(o.GroupKind(), o.APIVersion)
			return err != nil && !o.Delete
		}), nil
	})
	return mapper, err
}

func write(ctx context.Context, client rest.Interface, mapper meta.RESTMapper, o release.Object) error {
	mapping, err := mapper.RESTMapping(o.GroupKind(), o.APIVersion)
	if err != nil {
		return err
	}
	request := client.Delete()
	if !o.Delete {
		request = client.Patch(types.ApplyPatchType).Param("fieldManager", "floor").Param("force", "true").Body(o.JSON)
	}
	prefix := "/apis/" + o.Group
	if o.Group == "" {
		prefix = "/api"
	}
	return request.AbsPath(prefix, o.APIVersion).
		NamespaceIfScoped(o.Namespace, mapping.Scope.Name() == meta.RESTScopeNameNamespace).
		Resource(mapping.Resource.Resource).Name(o.Name).Do(ctx).Error()
}
