package cvo

import (
	"context"
	"errors"
	"time"

	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// saveDelay gathers changes to a record. A crash loses at most that much, which costs a few
// applies that change nothing.
const saveDelay = 2 * time.Second

// records are what the operator keeps in ConfigMaps. They are saved beside the loop.
type records struct {
	inventory *inventory.Inventory
	progress  *progress.Log
}

// openRecords reads the inventory and the progress record, and keeps them saved until ctx ends.
func (l *loop) openRecords(ctx context.Context) (*records, error) {
	store := recordstore.NewStore(l.client.Core, l.config.Namespace)
	stored, err := store.List(ctx)
	if err != nil {
		return nil, err
	}
	inv, unreadable := inventory.Open(store, stored)
	log, err := progress.Open(store, stored)
	for _, err := range append(unreadable, err) {
		if err != nil {
			klog.FromContext(ctx).Error(err, "A record cannot be read, and is not used")
		}
	}
	l.background.Go(func() { log.Run(ctx, saveDelay, l.queue.add) })
	l.background.Go(func() {
		inv.Run(ctx, saveDelay, func() {
			l.runner.wake(inventory.SavedTopic())
			l.queue.add()
		})
	})
	// A record that someone changes or deletes is written again.
	l.background.Go(func() {
		store.Follow(ctx, l.watches.hub, func(name string) {
			if name == progress.Name {
				log.Changed()
			} else {
				inv.Lost(name)
			}
		})
	})
	return &records{inventory: inv, progress: log}, nil
}

func (r *records) set(d decision) {
	if r.progress.Set(d.record); d.hurry {
		r.progress.Hurry()
	}
	if d.hurryInventory {
		r.inventory.Hurry()
	}
}

// flush saves both records side by side, and waits for that.
func (r *records) flush(ctx context.Context) error {
	inventorySaved := make(chan error)
	go func() { inventorySaved <- r.inventory.Flush(ctx) }()
	return errors.Join(r.progress.Flush(ctx), <-inventorySaved)
}
