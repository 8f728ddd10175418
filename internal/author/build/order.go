package build

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/openshift/library-go/pkg/manifest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// stage is an object's place within its component, and part of its file's name.
type stage int

const (
	namespaces stage = iota
	definitions
	policies
	accounts
	configuration
	roles
	bindings
	services
	// Other components' custom resources, such as a Certificate, may be what a workload needs to start.
	foreignResources
	earlyJobs
	workloads
	others
	// These send requests to the workloads, so they follow them.
	extensions
	ownResources
	jobs
	clusterOperators
	// A ClusterOperator is what waits until the component is ready.
	smokeTests
)

var stages = func() map[string]stage {
	byKind := map[string]stage{}
	for s, names := range map[stage]string{
		namespaces:    "Namespace",
		definitions:   "CustomResourceDefinition",
		policies:      "PriorityClass RuntimeClass StorageClass ResourceQuota LimitRange NetworkPolicy",
		accounts:      "ServiceAccount",
		configuration: "Secret ConfigMap PersistentVolume PersistentVolumeClaim",
		roles:         "ClusterRole Role",
		bindings:      "ClusterRoleBinding RoleBinding",
		services:      "Service",
		workloads:     "Deployment DaemonSet StatefulSet ReplicaSet Pod",
		extensions:    "APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration",
		jobs:          "Job",
	} {
		for _, name := range strings.Fields(names) {
			byKind[name] = s
		}
	}
	return byKind
}()

func (c *component) stageOf(o *object) stage {
	s, listed := stages[o.GetKind()]
	switch builtIn := builtin.BuiltIn(o.kind().Group); {
	case o.hookStage != 0:
		return o.hookStage
	case o.kind() == kinds.ClusterOperator:
		return clusterOperators
	case !builtIn && slices.ContainsFunc(c.objects, func(crd *object) bool { return crd.kind() == kinds.CRD && crd.provides(o) }):
		return ownResources
	case !builtIn:
		return foreignResources
	case !listed:
		return others
	case s == jobs && slices.ContainsFunc(helmHooks(o), func(hook string) bool { return hook == "pre-install" || hook == "pre-upgrade" }):
		return earlyJobs
	}
	return s
}

func hookWeight(o *object) int {
	weight, _ := strconv.Atoi(o.annotation("helm.sh/hook-weight")) // Helm too reads anything else as 0.
	return weight
}

// inHookOrder sorts by weight. Jobs that were made of hooks follow the rest, and as in Helm go by name within a weight.
func inHookOrder(a, b *object) int {
	order := cmp.Or(cmp.Compare(a.hookStage, b.hookStage), cmp.Compare(hookWeight(a), hookWeight(b)))
	if a.hookStage == 0 {
		return order
	}
	return cmp.Or(order, cmp.Compare(a.GetName(), b.GetName()))
}

var notInFileName = regexp.MustCompile(`[^a-z0-9.]+`)

// fileNames gives each object of a component its file. A name depends on nothing but its object,
// so that two releases compare well, except where the sources' order may matter and is kept.
func (c *component) fileNames(taken func(string) bool) {
	objects := slices.Clone(c.objects)
	slices.SortStableFunc(objects, inHookOrder)
	count, used := map[stage]int{}, map[string]bool{}
	for _, o := range objects {
		if o.file != "" {
			continue
		}
		s := c.stageOf(o)
		prefix := fmt.Sprintf("0000_%02d_%s_%02d_", c.RunLevel, c.Name, s)
		if slices.Contains([]stage{foreignResources, earlyJobs, ownResources, jobs, smokeTests}, s) {
			count[s]++
			prefix += fmt.Sprintf("%04d_", count[s])
		}
		name := notInFileName.ReplaceAllString(strings.ToLower(o.GetName()), "-")
		stem := prefix + notInFileName.ReplaceAllString(strings.ToLower(o.GetKind()), "-") + "_" + name
		stem = stem[:min(len(stem), 200)]
		o.file = stem + ".yaml"
		for n := 2; used[o.file] || taken(o.file); n++ {
			o.file = fmt.Sprintf("%s_%d.yaml", stem, n)
		}
		used[o.file] = true
	}
}

// writeObjects finishes each object and puts it in its file.
func (b *builder) writeObjects() error {
	for _, c := range b.components {
		c.fileNames(func(name string) bool { return b.files[path.Join(releaseDir, name)] != nil })
		for _, o := range c.objects {
			b.include(c, o)
			ExemptOperatorNamespace(o.Object)
			text, err := manifestfile.ToYAML(o.Object)
			if err != nil {
				return o.errorAt(nil, "%w", err)
			}
			file := path.Join(releaseDir, o.file)
			if earlier := b.objects[file]; b.inherited[file] {
				return o.errorAt(nil, "the release that this one is built on already has %s", file)
			} else if len(earlier) > 0 && earlier[0].source != o.source {
				return o.errorAt(nil, "%s would also become %s; rename one", earlier[0].source, file)
			} else if len(earlier) > 0 {
				text = append([]byte("---\n"), text...)
			}
			b.files[file], b.objects[file] = append(b.files[file], text...), append(b.objects[file], o)
		}
	}
	return nil
}

// include says which clusters get an object, unless it says so itself.
func (b *builder) include(c *component, o *object) {
	if c.Capability != "" {
		o.annotate(manifest.CapabilityAnnotation, c.Capability)
	}
	if o.optional != "" {
		o.annotate(names.ComponentAnnotation, o.optional)
	}
	if !o.namesProfiles() {
		for _, profile := range b.profiles() {
			o.annotate(names.ProfileAnnotationPrefix+profile, "true")
		}
	}
}

func (o *object) namesProfiles() bool {
	for key := range o.GetAnnotations() {
		if strings.HasPrefix(key, names.ProfileAnnotationPrefix) {
			return true
		}
	}
	return false
}

func (b *builder) profiles() []string {
	if len(b.Spec.Profiles) == 0 {
		return []string{payload.DefaultProfile}
	}
	return b.Spec.Profiles
}
