package progress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
)

// maxBytes is reached only by releases with thousands of components, which keep fewer updates.
const maxBytes = 700 << 10

// Log keeps the record. One goroutine may change it, and any may read it. Its Flusher saves it.
type Log struct {
	*recordstore.Flusher
	store           recordstore.Store
	current, stored atomic.Pointer[Record]
	// foreign is set if a later release wrote the stored record, which is then left alone.
	foreign bool
}

// Decode reads the record from its ConfigMap. It refuses one that no operator could have written.
func Decode(configMap *corev1.ConfigMap) (Record, error) {
	record, err := recordstore.Decode[Record](configMap, Format)
	if err := record.Check(); err != nil {
		return Record{}, fmt.Errorf("configmap %s: %w", configMap.Name, err)
	}
	return record, err
}

// Check returns an error for a record that no operator could have written.
func (r Record) Check() error {
	for i, update := range r.Updates {
		if update.Image == "" || update.Started.IsZero() {
			return fmt.Errorf("update %d has no image or no start time", i+1)
		}
	}
	for i, entry := range r.History {
		// Only the newest release may have to be pulled.
		if entry.Image == "" && i == 0 || entry.State == "" || entry.StartedTime.IsZero() {
			return errors.New("an entry of the history has no image, state or start time")
		}
	}
	return nil
}

// Open reads the record among a store's. If that fails it says why, and starts an empty one.
func Open(store recordstore.Store, records []corev1.ConfigMap) (*Log, error) {
	log := &Log{store: store}
	log.Flusher = recordstore.NewFlusher(log.save)
	var stored Record
	var err error
	if i := slices.IndexFunc(records, func(c corev1.ConfigMap) bool { return c.Name == Name }); i >= 0 {
		stored, err = Decode(&records[i])
		log.foreign = errors.As(err, new(*recordstore.NewerError))
	}
	log.current.Store(&stored)
	log.stored.Store(&stored)
	return log, err
}

// Current returns the record with every change.
func (l *Log) Current() Record { return *l.current.Load() }

// Stored returns the record as a restarted operator would find it.
func (l *Log) Stored() Record { return *l.stored.Load() }

// Set replaces the record.
func (l *Log) Set(record Record) {
	if !record.Equal(l.Current()) {
		l.current.Store(&record)
		l.Changed()
	}
}

// Equal reports whether two records say the same.
func (r Record) Equal(other Record) bool { return reflect.DeepEqual(r, other) }

func (l *Log) save(ctx context.Context) error {
	record := l.current.Load()
	if !l.foreign {
		content, err := encode(*record)
		if err != nil {
			return err
		}
		if err := l.store.Put(ctx, "progress", Name, Format, content); err != nil {
			return err
		}
	}
	l.stored.Store(record)
	return nil
}

func encode(record Record) ([]byte, error) {
	for ; ; record.Updates = record.Updates[:len(record.Updates)-1] {
		if content, err := json.Marshal(record); err != nil || len(content) <= maxBytes || len(record.Updates) <= 1 {
			return content, err
		}
	}
}
