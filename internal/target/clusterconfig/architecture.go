package clusterconfig

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// Architectures are those that can run a cluster's release, as GOARCH values, with the control
// plane's first. There are none if that is not known.
type Architectures []string

// First returns the one to ask update services and manifest lists for, or "" if none is known.
func (a Architectures) First() string {
	if len(a) == 0 {
		return ""
	}
	return a[0]
}

// Check refuses a release for a single architecture that is not among them. An empty architecture
// stands for a release that has several, or names none.
func (a Architectures) Check(version, architecture string) error {
	if architecture == "" || len(a) == 0 || slices.Contains(a, architecture) {
		return nil
	}
	return fmt.Errorf("release %s is for %s, but this cluster needs %s: use the release for that architecture, or a multi-architecture one",
		version, architecture, strings.Join(a, " or "))
}

// Node is what a node's labels say of the images that it can run.
type Node struct {
	architecture string
	controlPlane bool
}

// NodesSpec selects the nodes.
func NodesSpec() watch.Spec {
	return watch.Spec{Resource: corev1.SchemeGroupVersion.WithResource("nodes"), MetadataOnly: true}
}

// NodeWith returns the node that has some labels.
func NodeWith(labels map[string]string) Node {
	if os := labels[corev1.LabelOSStable]; os != "" && os != "linux" {
		return Node{}
	}
	_, controlPlane := labels["node-role.kubernetes.io/control-plane"]
	_, master := labels["node-role.kubernetes.io/master"]
	return Node{labels[corev1.LabelArchStable], controlPlane || master}
}

// ArchitecturesOf returns the architectures of some nodes. The order of the nodes does not matter.
func ArchitecturesOf(nodes []Node) Architectures {
	var all Architectures
	for _, controlPlane := range []bool{true, false} {
		start := len(all)
		for _, node := range nodes {
			if node.controlPlane == controlPlane && node.architecture != "" && !slices.Contains(all, node.architecture) {
				all = append(all, node.architecture)
			}
		}
		slices.Sort(all[start:])
	}
	return all
}

// WatchNodes has snapshots take their architectures from the nodes, and not from this program. It is
// for an operator that does not run from the cluster's release, and must be called before Snapshot.
func (w *Watches) WatchNodes() {
	summarize := func(node *unstructured.Unstructured) Node { return NodeWith(node.GetLabels()) }
	w.nodes = watch.Start(w.hub, NodesSpec(), summarize, func(watch.Key) { w.notify() })
	w.members = append(w.members, member{NodesSpec(), func() watch.State {
		state := w.nodes.State()
		state.HasSynced = state.HasSynced || apierrors.IsForbidden(state.Err) // The operator can do without them.
		return state
	}})
}

func (w *Watches) architectures() Architectures {
	if w.nodes == nil {
		return Architectures{runtime.GOARCH}
	}
	return ArchitecturesOf(w.nodes.List())
}

// Architecture returns the cluster's main architecture. This program's stands in if none is known.
func (s Snapshot) Architecture() string { return cmp.Or(s.Architectures.First(), runtime.GOARCH) }
