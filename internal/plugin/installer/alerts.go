package installer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/install"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
)

// AlertRules returns the alerts that OpenShift gets as a PrometheusRule, as a rule file for any Prometheus.
func AlertRules() ([]byte, error) {
	const file = "0000_90_cluster-version-operator_02_servicemonitor.yaml"
	parsed, err := template.ParseFS(install.FS(), file)
	if err != nil {
		return nil, err
	}
	var expanded bytes.Buffer
	if err := parsed.Execute(&expanded, nil); err != nil {
		return nil, err
	}
	docs, err := manifestfile.Decode(expanded.Bytes())
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		var object struct {
			Kind string
			Spec json.RawMessage
		}
		if json.Unmarshal(doc.JSON, &object) == nil && object.Kind == "PrometheusRule" {
			return yaml.JSONToYAML(object.Spec)
		}
	}
	return nil, fmt.Errorf("%s has no PrometheusRule", file)
}
