// Package loglevel sets the log's verbosity from ClusterVersionOperator "cluster".
package loglevel

import (
	"context"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

const (
	name       = "cluster"
	retryAfter = 5 * time.Second
)

type configuration struct {
	Metadata struct {
		Generation int64 `json:"generation"`
	} `json:"metadata"`
	Spec struct {
		Level string `json:"operatorLogLevel"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
	} `json:"status"`
}

func (c *configuration) verbosity() int {
	switch c.Spec.Level {
	case "Debug":
		return 4
	case "Trace":
		return 6
	case "TraceAll":
		return 8
	}
	return 2
}

// Follow keeps the verbosity, and the object's observed generation, current until ctx ends. While
// there is no such object, the verbosity is the one that the process started with.
func Follow(ctx context.Context, hub *watch.Hub, client *kube.Client) {
	resource := schema.GroupVersionResource{Group: "operator.openshift.io", Version: "v1alpha1", Resource: "clusterversionoperators"}
	changed := make(chan struct{}, 1)
	source := watch.Start(hub, watch.Spec{Resource: resource, Name: name}, watch.Typed[configuration], func(watch.Key) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	defer source.Stop()
	initial := verbosity()
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-retry:
		}
		found := source.One()
		if found == nil {
			setVerbosity(initial)
			continue
		}
		setVerbosity(found.verbosity())
		if generation := found.Metadata.Generation; found.Status.ObservedGeneration != generation {
			patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d}}`, generation)
			writing, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
			_, err := client.Dynamic.Resource(resource).Patch(writing, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: names.FieldManager}, "status")
			if cancel(); err != nil && ctx.Err() == nil {
				klog.FromContext(ctx).Error(err, "Cannot write the status of the ClusterVersionOperator; trying again")
				retry = time.After(retryAfter)
			}
		}
	}
}

// verbosity finds klog's level by trying each, as klog has no function that returns it.
func verbosity() (level int) {
	for level < 100 && klog.V(klog.Level(level+1)).Enabled() {
		level++
	}
	return level
}

func setVerbosity(level int) {
	if level != verbosity() {
		_ = new(klog.Level).Set(strconv.Itoa(level)) // It sets the global level, and takes any number.
		klog.Background().Info("Changed the log level", "verbosity", level)
	}
}
