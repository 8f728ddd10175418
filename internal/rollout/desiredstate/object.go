// Package desiredstate turns a manifest into the object that is sent to the server. It is pure.
package desiredstate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Inputs is what the cluster adds to manifests.
type Inputs struct {
	// Owner is the ClusterVersion that objects refer to as their owner. Off OpenShift it is zero.
	Owner Owner
	Proxy configv1.ProxyStatus
	TLS   TLS
	// APIServerURL is the address at which the operator's own pod reaches the API server.
	APIServerURL string
}

// Owner names a ClusterVersion.
type Owner struct {
	Name string
	UID  types.UID
}

// OperatorID is the operator's own Deployment.
var OperatorID = payload.ID{Group: "apps", Kind: "Deployment", Namespace: names.Namespace, Name: names.Operator}

// For returns the inputs without those that do not bear on a manifest.
func (in Inputs) For(m *payload.Manifest) Inputs {
	if len(proxyContainers(m)) == 0 {
		in.Proxy = configv1.ProxyStatus{}
	}
	if !wantsTLS(m) {
		in.TLS = TLS{}
	}
	if m.ID != OperatorID {
		in.APIServerURL = ""
	}
	return in
}

// revision must change when Object makes something else of the same manifest and inputs.
const revision = 1

// Digest identifies what Object returns, without building it. A manifest that two releases share
// has one digest, so an update does not write it.
func Digest(m *payload.Manifest, in Inputs) string {
	in = in.For(m)
	parts := []string{in.Owner.Name, string(in.Owner.UID), in.Proxy.HTTPProxy, in.Proxy.HTTPSProxy, in.Proxy.NoProxy, in.TLS.MinVersion, in.TLS.Ciphers, in.APIServerURL}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %x %q", revision, content(m), parts))
	return hex.EncodeToString(sum[:12])
}

// content leaves out a ClusterOperator's status, which every release changes and we do not write.
func content(m *payload.Manifest) [sha256.Size]byte {
	var head struct{ Metadata json.RawMessage }
	if m.ID.GroupKind() != kinds.ClusterOperator || json.Unmarshal(m.JSON(), &head) != nil {
		return m.Digest()
	}
	return sha256.Sum256(head.Metadata)
}

// Object returns the object to write for a manifest.
func Object(m *payload.Manifest, in Inputs) (*unstructured.Unstructured, error) {
	object, err := m.Object()
	if err != nil {
		return nil, err
	}
	in = in.For(m)
	if err := normalize(object); err != nil {
		return nil, err
	}
	if err := injectProxy(object, proxyContainers(m), in.Proxy); err != nil {
		return nil, err
	}
	if err := injectAPIServer(object, in.APIServerURL); err != nil {
		return nil, err
	}
	if err := injectTLS(object, in.TLS); err != nil {
		return nil, err
	}
	if err := unstructured.SetNestedField(object.Object, "true", "metadata", "labels", names.ManagedLabel); err != nil {
		return nil, fmt.Errorf("metadata.labels is not a map: %w", err)
	}
	if in.Owner.UID != "" && len(object.GetOwnerReferences()) == 0 {
		owner := metav1.OwnerReference{APIVersion: configv1.GroupVersion.String(), Kind: "ClusterVersion", Name: in.Owner.Name, UID: in.Owner.UID}
		if !m.CreateOnly() {
			owner.Controller = ptr.To(true)
		}
		object.SetOwnerReferences([]metav1.OwnerReference{owner})
	}
	return object, nil
}

// OperatorStatus returns the status that a ClusterOperator's manifest expects.
func OperatorStatus(m *payload.Manifest) (configv1.ClusterOperatorStatus, error) {
	var manifest struct {
		Status configv1.ClusterOperatorStatus `json:"status"`
	}
	if err := json.Unmarshal(m.JSON(), &manifest); err != nil {
		return configv1.ClusterOperatorStatus{}, fmt.Errorf("its status cannot be read: %w", err)
	}
	return manifest.Status, nil
}
