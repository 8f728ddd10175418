package cvo

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// saveDelay gathers changes to a record. A crash loses at most that much, which costs a few
// applies that change nothing.
const saveDelay = 2 * time.Second

// openRecords reads the inventory and the progress record, and keeps them saved until ctx ends.
func (l *loop) openRecords(ctx context.Context) error {
	store := recordstore.NewStore(l.client.Core, l.config.Namespace)
	records, err := store.List(ctx)
	if err != nil {
		return err
	}
	inv, unreadable := inventory.Open(store, records)
	log, err := progress.Open(store, records)
	for _, err := range append(unreadable, err) {
		if err != nil {
			klog.FromContext(ctx).Error(err, "A record cannot be read, and is not used")
		}
	}
	l.inventory, l.progress = inv, log
	l.background.Go(func() { inv.Run(ctx, saveDelay) })
	l.background.Go(func() { log.Run(ctx, saveDelay) })

	// A record that someone deletes is written again.
	var source *watch.Source[types.UID]
	started := make(chan struct{})
	spec := watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: l.config.Namespace, Labels: names.RecordLabel, MetadataOnly: true}
	source = watch.Start(l.hub, spec, (*unstructured.Unstructured).GetUID, func(key watch.Key) {
		<-started
		if _, exists := source.Get(key); !exists && key.Name == progress.Name {
			log.Changed()
		} else if !exists {
			inv.Lost(key.Name)
		}
	})
	close(started)
	return nil
}
