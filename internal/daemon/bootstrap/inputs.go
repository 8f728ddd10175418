package bootstrap

import (
	"encoding/json"
	"fmt"
	"os"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func readFeatureGate(file string) (payload.Filter, error) {
	gate, err := readOne[configv1.FeatureGate](file, "FeatureGate")
	if err != nil {
		return payload.Filter{}, err
	}
	if n := len(gate.Status.FeatureGates); n > 1 {
		return payload.Filter{}, fmt.Errorf("%s: status.featureGates has %d entries, but a new cluster has one version", file, n)
	}
	filter := payload.Filter{FeatureSet: string(gate.Spec.FeatureSet)}
	for _, entry := range gate.Status.FeatureGates {
		for _, enabled := range entry.Enabled {
			filter.Gates = append(filter.Gates, string(enabled.Name))
		}
	}
	return filter, nil
}

func readOverrides(file string) ([]configv1.ComponentOverride, error) {
	cv, err := readOne[configv1.ClusterVersion](file, "ClusterVersion")
	return cv.Spec.Overrides, err
}

// readOne reads a file that holds exactly one object of config.openshift.io. No file gives the zero value.
func readOne[T any](file, kind string) (object T, err error) {
	if file == "" {
		return object, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return object, err
	}
	docs, err := manifestfile.Decode(data)
	if err != nil {
		return object, fmt.Errorf("%s: %w", file, err)
	}
	if len(docs) != 1 {
		return object, fmt.Errorf("%s: found %d objects, not one %s", file, len(docs), kind)
	}
	var found metav1.TypeMeta
	if json.Unmarshal(docs[0].JSON, &found) != nil || found.GroupVersionKind() != configv1.GroupVersion.WithKind(kind) {
		return object, fmt.Errorf("%s: found kind %q of %q, not a %s of %s", file, found.Kind, found.APIVersion, kind, configv1.GroupVersion)
	}
	if err := json.Unmarshal(docs[0].JSON, &object); err != nil {
		return object, fmt.Errorf("%s: %w", file, err)
	}
	return object, nil
}
