package lint

import (
	"encoding/json"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// clusterOperator decodes a ClusterOperator that the release creates.
func (o *object) clusterOperator() (co configv1.ClusterOperator, ok bool) {
	ok = o.id.GroupKind() == kinds.ClusterOperator && !o.removal && json.Unmarshal(o.json, &co) == nil
	return co, ok
}

// checkOperators finds ClusterOperators that an update would wait on for ever, or not at all.
func (l *linter) checkOperators(c cluster) {
	for _, o := range c.objects {
		co, ok := o.clusterOperator()
		if !ok {
			continue
		}
		at := yamlpath.Path{"status", "versions"}
		if !slices.ContainsFunc(co.Status.Versions, func(v configv1.OperandVersion) bool { return v.Name == operand.Operator }) {
			l.report(Error, "cluster-operator", o, at, "status.versions has no entry named %s, by which clients tell that it has updated", operand.Operator)
		}
		if value, ok := co.Annotations[names.ReportAnnotation]; ok && value != "true" && value != "false" {
			l.report(Error, "annotation", o, yamlpath.Path{"metadata", "annotations", names.ReportAnnotation}, `%s is %q, and only "true" counts`, names.ReportAnnotation, value)
		}
		for i, v := range co.Status.Versions {
			if _, listed := l.release.Images.Find(v.Version); operand.IsPullSpec(v.Version) && !listed {
				l.report(Error, "operand-image", o, at.Index(i), "image-references lacks %s, the image of operand %s", v.Version, v.Name)
			}
		}
		workloads := l.ownWorkloads(c, o, &co)
		for _, w := range workloads {
			if w.waitsFor(o) {
				l.report(Error, "cluster-operator", o, nil, "it is ordered before %s (%s), so an update would wait for a version that cannot come", w.id, w.place())
			}
		}
		if operand.Reported(co.Annotations) {
			l.checkReported(c, o, &co)
		}
	}
}

// ownWorkloads returns those that must be updated before a ClusterOperator can report.
func (l *linter) ownWorkloads(c cluster, o *object, co *configv1.ClusterOperator) []*object {
	var own []*object
	if operand.Reported(co.Annotations) {
		for _, id := range operand.Workloads(co.Status.RelatedObjects) {
			if w := c.first[id]; w != nil {
				own = append(own, w)
			}
		}
		return own
	}
	// Which of a component's Deployments writes the status is not known, so any earlier one will do.
	_, component := o.manifest.RunLevel()
	for _, w := range c.objects {
		if _, name := w.manifest.RunLevel(); name != component || w.removal || w.id.GroupKind() != kinds.Deployment {
			continue
		}
		if !w.waitsFor(o) {
			return nil
		}
		own = append(own, w)
	}
	return own[:min(len(own), 1)]
}

// checkReported makes sure that the operator can report each version that the manifest lists.
func (l *linter) checkReported(c cluster, o *object, co *configv1.ClusterOperator) {
	ids := operand.Workloads(co.Status.RelatedObjects)
	if len(ids) == 0 && len(ruledBy(l.objects, co.Name)) == 0 {
		l.report(Error, "cluster-operator", o, yamlpath.Path{"status", "relatedObjects"}, "it is reported, but status.relatedObjects names no Deployment, DaemonSet or StatefulSet with its namespace, and no object has health rules for it")
		return
	}
	var running []string
	for _, id := range ids {
		if w := c.first[id]; w != nil {
			l.checkProbes(w)
			yamlpath.Containers(w.Object, func(_ yamlpath.Path, container map[string]any) {
				image, _ := container["image"].(string)
				running = append(running, image)
			})
		}
	}
	var byRule []string
	for _, ruled := range ruledBy(c.objects, co.Name) {
		byRule = append(byRule, ruled.operands()...)
	}
	shipped := !slices.ContainsFunc(ids, func(id payload.ID) bool { return c.first[id] == nil })
	for i, v := range co.Status.Versions {
		at := yamlpath.Path{"status", "versions"}.Index(i)
		isWanted := func(image string) bool { return operand.Matches(v, image, l.release.Images) }
		switch {
		case v.Name == operand.Operator || strings.Contains(v.Version, "0.0.1-snapshot") || slices.Contains(byRule, v.Name):
		case !operand.IsPullSpec(v.Version) && !slices.ContainsFunc(l.release.Images, func(image payload.Image) bool { return isWanted(image.PullSpec) }):
			l.report(Error, "operand-image", o, at, "image-references has no image with the version %s=%s", v.Name, v.Version)
		case shipped && !slices.ContainsFunc(running, isWanted):
			l.report(Error, "operand-image", o, at, "no workload in status.relatedObjects runs the image of operand %s", v.Name)
		}
	}
}
