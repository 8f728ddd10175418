// Package clusterconfig watches the objects that configure the operator. All but the ClusterVersion are
// optional: each is used if its API is served, and noticed when that appears.
package clusterconfig

import (
	"fmt"
	"iter"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition/upgradeable"
)

// singleton is the name of OpenShift's configuration objects.
const singleton = "cluster"

// Resource returns a resource of config.openshift.io/v1.
func Resource(plural string) schema.GroupVersionResource {
	return configv1.GroupVersion.WithResource(plural)
}

// CRDs is the resource of CustomResourceDefinitions.
func CRDs() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
}

// group is a set of watches that are of use only once all have had an answer.
type group struct {
	hub     *watch.Hub
	notify  func()
	members []member
}

type member struct {
	spec  watch.Spec
	state func() watch.State
}

func add[T any](g *group, spec watch.Spec, summarize func(*unstructured.Unstructured) T) *watch.Source[T] {
	source := watch.Start(g.hub, spec, summarize, func(watch.Key) { g.notify() })
	g.members = append(g.members, member{spec, source.State})
	return source
}

// SyncState says whether a set of inputs has been read. Not knowing never means that one is absent.
type SyncState struct {
	HasSynced bool
	// Err says why not, unless it is only a matter of time.
	Err error
}

func (g *group) syncState() SyncState {
	all := SyncState{HasSynced: true}
	for _, m := range g.members {
		if state := m.state(); !state.HasSynced && state.Err != nil {
			return SyncState{Err: fmt.Errorf("cannot list %s: %w", m.spec.Resource.GroupResource(), state.Err)}
		} else if !state.HasSynced {
			all.HasSynced = false
		}
	}
	return all
}

// Answered reports whether each watch has listed its objects, or has failed to.
func (g *group) Answered() bool {
	return !slices.ContainsFunc(g.members, func(m member) bool { return m.state().Phase == watch.Pending })
}

// Failures yields each resource that has never been listed, with the reason.
func (g *group) Failures() iter.Seq2[schema.GroupVersionResource, error] {
	return func(yield func(schema.GroupVersionResource, error) bool) {
		for _, m := range g.members {
			if state := m.state(); !state.HasSynced && state.Err != nil && !yield(m.spec.Resource, state.Err) {
				return
			}
		}
	}
}

// Watches holds what a rollout and status depend on.
type Watches struct {
	group
	// Version is the ClusterVersion.
	Version        *watch.Source[*configv1.ClusterVersion]
	schema         *watch.Source[[]capability.Name]
	featureGate    *watch.Source[*configv1.FeatureGate]
	infrastructure *watch.Source[*configv1.InfrastructureStatus]
	proxy          *watch.Source[configv1.ProxyStatus]
	apiServer      *watch.Source[configv1.APIServerSpec]
	settings       *watch.Source[currentSettings]
	gates, acks    *watch.Source[*corev1.ConfigMap]
	// nodes is nil unless WatchNodes has been called.
	nodes *watch.Source[Node]
}

type currentSettings struct {
	spec       settings.Spec
	generation int64
}

func readSettings(object *unstructured.Unstructured) currentSettings {
	decoded, err := settings.Decode(object)
	if err != nil {
		klog.Background().Error(err, "An object does not fit its type")
	}
	return currentSettings{decoded.Spec, decoded.Generation}
}

// readVersion keeps those managed fields that tell who has asked for an update.
func readVersion(object *unstructured.Unstructured) *configv1.ClusterVersion {
	managers := requester.Managers(object.GetManagedFields())
	cv := watch.Typed[configv1.ClusterVersion](object)
	cv.ManagedFields = managers
	return cv
}

// Watch starts the watches. notify is called on each change, and must not block.
func Watch(hub *watch.Hub, versionName string, notify func()) *Watches {
	w := &Watches{group: group{hub: hub, notify: notify}}
	g := &w.group
	named := func(plural string) watch.Spec { return watch.Spec{Resource: Resource(plural), Name: singleton} }
	w.Version = add(g, watch.Spec{Resource: Resource("clusterversions"), Name: versionName}, readVersion)
	w.schema = add(g, watch.Spec{Resource: CRDs(), Name: "clusterversions." + configv1.GroupName}, capabilityEnum)
	w.featureGate = add(g, named("featuregates"), watch.Typed[configv1.FeatureGate])
	w.infrastructure = add(g, named("infrastructures"), watch.Part(func(i *configv1.Infrastructure) *configv1.InfrastructureStatus { return &i.Status }))
	w.proxy = add(g, named("proxies"), watch.Part(func(p *configv1.Proxy) configv1.ProxyStatus { return p.Status }))
	w.apiServer = add(g, named("apiservers"), watch.Part(func(a *configv1.APIServer) configv1.APIServerSpec { return a.Spec }))
	w.settings = add(g, watch.Spec{Resource: settings.Resource(), Name: settings.Name}, readSettings)
	w.gates = add(g, configMap(upgradeable.GatesNamespace, upgradeable.GatesName), watch.Typed[corev1.ConfigMap])
	w.acks = add(g, configMap(upgradeable.AcksNamespace, upgradeable.AcksName), watch.Typed[corev1.ConfigMap])
	return w
}

func configMap(namespace, name string) watch.Spec {
	return watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: namespace, Name: name}
}

// capabilityEnum returns the capabilities that the installed ClusterVersion CRD allows in status.
func capabilityEnum(crd *unstructured.Unstructured) []capability.Name {
	var names []capability.Name
	for _, version := range workload.Maps(crd.Object, "spec", "versions") {
		enum, _, _ := unstructured.NestedStringSlice(version, "schema", "openAPIV3Schema", "properties", "status",
			"properties", "capabilities", "properties", "knownCapabilities", "items", "enum")
		for _, name := range enum {
			if version["name"] == configv1.GroupVersion.Version {
				names = append(names, capability.Name(name))
			}
		}
	}
	return names
}

// Snapshot is the inputs at one moment. It is immutable. Each pointer is nil if its object is absent.
type Snapshot struct {
	SyncState
	Version *configv1.ClusterVersion
	// Capabilities are those that ClusterVersion's schema accepts.
	Capabilities   []capability.Name
	FeatureGate    *configv1.FeatureGate
	Infrastructure *configv1.InfrastructureStatus
	Proxy          configv1.ProxyStatus
	APIServer      configv1.APIServerSpec
	Settings       settings.Spec
	// SettingsGeneration is zero if there is no UpdateSettings.
	SettingsGeneration int64
	Architectures      Architectures
	// AdminGates and AdminAcks are the two ConfigMaps of that name.
	AdminGates, AdminAcks *corev1.ConfigMap
}

// Snapshot returns the inputs as they are now.
func (w *Watches) Snapshot() Snapshot {
	current := w.settings.One()
	return Snapshot{
		SyncState: w.syncState(), Version: w.Version.One(), Capabilities: w.schema.One(), FeatureGate: w.featureGate.One(),
		Infrastructure: w.infrastructure.One(), Proxy: w.proxy.One(), APIServer: w.apiServer.One(), Settings: current.spec, SettingsGeneration: current.generation,
		AdminGates: w.gates.One(), AdminAcks: w.acks.One(), Architectures: w.architectures(),
	}
}

// FeatureSet returns the cluster's feature set, which is empty for the default one.
func (s Snapshot) FeatureSet() string {
	if s.FeatureGate == nil {
		return ""
	}
	return string(s.FeatureGate.Spec.FeatureSet)
}

// Gates returns the feature gates enabled for a release. An operator of that release publishes them
// partway through the update, and until then those of the newest release in the history hold.
func (s Snapshot) Gates(version string) []string {
	if s.FeatureGate == nil {
		return nil
	}
	versions := []string{version}
	if s.Version != nil {
		for _, entry := range s.Version.Status.History {
			versions = append(versions, entry.Version)
		}
	}
	entries := s.FeatureGate.Status.FeatureGates
	for _, version := range versions {
		if i := slices.IndexFunc(entries, func(e configv1.FeatureGateDetails) bool { return e.Version == version }); i >= 0 {
			gates := make([]string, len(entries[i].Enabled))
			for j, gate := range entries[i].Enabled {
				gates[j] = string(gate.Name)
			}
			return gates
		}
	}
	return nil
}
