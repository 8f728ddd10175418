// Package operand holds what the builder, lint, the operator and the plugin must agree on about
// reported ClusterOperators: how one is marked, and how its operands relate to images.
package operand

import (
	"encoding/json"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// ReportAnnotation has the operator write a ClusterOperator's status, if it is "true".
	ReportAnnotation = "cvo.openshift.io/report"
	// Operator names the version that stands for the component as a whole.
	Operator = "operator"
)

// Reported reports whether a ClusterOperator with these annotations has its status written for it.
func Reported(annotations map[string]string) bool { return annotations[ReportAnnotation] == "true" }

// Resource returns the resource of a kind whose status can be reported, or "" for any other.
func Resource(id payload.ID) string {
	if id.Group == "apps" && slices.Contains(workloadKinds, id.Kind) {
		return strings.ToLower(id.Kind) + "s"
	}
	return ""
}

var workloadKinds = []string{"Deployment", "DaemonSet", "StatefulSet"}

// Workloads returns the Deployments, DaemonSets and StatefulSets among related objects.
func Workloads(related []configv1.ObjectReference) []payload.ID {
	var ids []payload.ID
	for _, ref := range related {
		for _, kind := range workloadKinds {
			id := payload.ID{Group: ref.Group, Kind: kind, Namespace: ref.Namespace, Name: ref.Name}
			if ref.Resource != "" && Resource(id) == ref.Resource && ref.Namespace != "" && ref.Name != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// IsPullSpec reports whether an operand's version is an image's pull spec.
func IsPullSpec(version string) bool {
	return strings.Contains(version, "/") || strings.Contains(version, "@sha256:")
}

// SameImage reports whether two pull specs name one image, perhaps in different repositories.
func SameImage(a, b string) bool {
	_, digest, pinned := strings.Cut(a, "@")
	return a == b || pinned && strings.HasSuffix(b, "@"+digest)
}

// Matches reports whether an image is the one that an operand's version stands for.
func Matches(v configv1.OperandVersion, image string, images payload.Images) bool {
	return SameImage(image, v.Version) || Version(v.Name, image, images) == v.Version
}

// Version returns the version that a release gives an operand's image, or "".
func Version(name, image string, images payload.Images) string {
	version := ""
	for _, listed := range images {
		if SameImage(listed.PullSpec, image) {
			if named, ok := listed.Versions[name]; ok {
				return named
			}
			if version == "" {
				version = listed.Version(name)
			}
		}
	}
	return version
}

// extension is the status.extension of a reported ClusterOperator.
type extension struct {
	APIVersion string `json:"apiVersion"`
	// Images gives, for each operand, the image that its reported version stands for.
	Images map[string]string `json:"operandImages"`
}

// ExtensionVersion is the apiVersion in the status.extension of a reported ClusterOperator.
const ExtensionVersion = "cvo.openshift.io/v1"

// Images returns the image behind each version of a reported ClusterOperator, and nil for any other.
func Images(status configv1.ClusterOperatorStatus) map[string]string {
	var e extension
	if json.Unmarshal(status.Extension.Raw, &e) != nil || e.APIVersion != ExtensionVersion {
		return nil
	}
	return e.Images
}

// SetImages records what Images returns.
func SetImages(status *configv1.ClusterOperatorStatus, images map[string]string) {
	if images == nil {
		images = map[string]string{}
	}
	status.Extension.Raw, _ = json.Marshal(extension{APIVersion: ExtensionVersion, Images: images}) // Strings cannot fail.
}
