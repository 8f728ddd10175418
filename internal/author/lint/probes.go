package lint

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// checkProbes notes the containers of a reported workload that have no probe to show that they are up.
func (l *linter) checkProbes(o *object) {
	var manifest struct {
		Spec struct{ Template corev1.PodTemplateSpec }
	}
	if json.Unmarshal(o.json, &manifest) != nil {
		return // Its fields have their own check.
	}
	var names []string
	var first yamlpath.Path
	note := func(list string, i int, c corev1.Container) {
		if c.ReadinessProbe != nil {
			return
		}
		if names = append(names, c.Name); first == nil {
			first = yamlpath.Path{"spec", "template", "spec", list}.Index(i)
		}
	}
	for i, c := range manifest.Spec.Template.Spec.Containers {
		note("containers", i, c)
	}
	for i, c := range manifest.Spec.Template.Spec.InitContainers {
		if workload.IsSidecar(c) {
			note("initContainers", i, c)
		}
	}
	if len(names) > 0 {
		l.report(Warning, "readiness-probe", o, first, "there is no readinessProbe for %s, so an update takes %s without a crash as proof that it works", strings.Join(names, ", "), workload.UnprobedUptime)
	}
}
