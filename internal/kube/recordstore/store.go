// Package recordstore keeps the operator's own notes in ConfigMaps, each in a versioned format.
package recordstore

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

// The keys of a record's ConfigMap.
const (
	formatKey  = "format"
	contentKey = "content"
)

// Store reads and writes the records in one namespace.
type Store struct {
	ConfigMaps corev1client.ConfigMapInterface
	Namespace  string
	versions   *versions
}

// NewStore returns the store in a namespace.
func NewStore(client corev1client.ConfigMapsGetter, namespace string) Store {
	return Store{ConfigMaps: client.ConfigMaps(namespace), Namespace: namespace, versions: &versions{known: map[string]string{}}}
}

// List returns every record.
func (s Store) List(ctx context.Context) ([]corev1.ConfigMap, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	list, err := s.ConfigMaps.List(ctx, metav1.ListOptions{LabelSelector: names.RecordLabel})
	if err != nil {
		return nil, fmt.Errorf("listing the operator's records in %s: %w", s.Namespace, err)
	}
	for _, configMap := range list.Items {
		s.versions.set(configMap.Name, configMap.ResourceVersion)
	}
	return list.Items, nil
}

// Put stores a record, whose content is JSON.
func (s Store) Put(ctx context.Context, kind, name string, format int, content []byte) error {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	configMap := corev1apply.ConfigMap(name, s.Namespace).
		WithLabels(map[string]string{names.RecordLabel: kind}).
		WithData(map[string]string{formatKey: strconv.Itoa(format), contentKey: string(content)})
	s.versions.writing.RLock()
	defer s.versions.writing.RUnlock()
	stored, err := s.ConfigMaps.Apply(ctx, configMap, metav1.ApplyOptions{FieldManager: names.FieldManager, Force: true})
	if err != nil {
		return fmt.Errorf("writing configmap %s/%s: %w", s.Namespace, name, err)
	}
	s.versions.set(name, stored.ResourceVersion)
	return nil
}

// NewerError reports a record that a later release wrote. It must be left as it is.
type NewerError struct {
	Name          string
	Format, Known int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("configmap %s has format %d, and this program reads up to %d", e.Name, e.Format, e.Known)
}

// Decode reads a record whose format is at most known.
func Decode[T any](configMap *corev1.ConfigMap, known int) (T, error) {
	var content T
	format, err := strconv.Atoi(configMap.Data[formatKey])
	if err != nil || format < 1 {
		return content, fmt.Errorf("configmap %s: %q is not a format version", configMap.Name, configMap.Data[formatKey])
	}
	if format > known {
		return content, &NewerError{Name: configMap.Name, Format: format, Known: known}
	}
	if err := json.Unmarshal([]byte(configMap.Data[contentKey]), &content); err != nil {
		return *new(T), fmt.Errorf("configmap %s: %w", configMap.Name, err)
	}
	return content, nil
}
