package sandbox

import (
	"os"
	"path/filepath"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

const (
	// SampleChannel has all the sample releases.
	SampleChannel = "stable-1"
	// SampleRisk makes the update from the first sample straight to the third conditional.
	SampleRisk = "SkippedSchemaMigration"
	// VerificationFile is the manifest through which a sample trusts the sandbox's key and store.
	VerificationFile = "0000_90_platform_01_release-verification.yaml"
)

// Sample writes a new copy of a sample release into the sandbox's directory, and returns its path.
func (s *Sandbox) Sample(version string) (string, error) {
	dir, err := os.MkdirTemp(s.Plane.Group.Dir, "sample-")
	if err != nil {
		return "", err
	}
	if err := manifests.Write(dir, version); err != nil {
		return "", err
	}
	verification, err := yaml.Marshal(corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: signature.Namespace, Name: "release-verification",
			Annotations: map[string]string{"include.release.openshift.io/" + release.Profile: "true", signature.PolicyAnnotation: ""},
		},
		Data: map[string]string{signature.KeyPrefix + "sandbox": s.Updates.Signer.PublicKey(), signature.StorePrefix + "sandbox": s.Updates.StoreURL()},
	})
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "release-manifests", VerificationFile), verification, 0o644)
}

// samples writes all the samples, oldest first, and tells the update service of their risk.
func (s *Sandbox) samples() ([]string, error) {
	versions := manifests.Versions()
	var dirs []string
	for _, version := range versions {
		dir, err := s.Sample(version)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	s.Updates.SetRisks(versions[0], versions[2], configv1.ConditionalUpdateRisk{
		Name:          SampleRisk,
		Message:       "Going straight to " + versions[2] + " migrates the database in one long step. Update to " + versions[1] + " first.",
		URL:           "https://example.com/risks/" + SampleRisk,
		MatchingRules: []configv1.ClusterCondition{{Type: graph.Always}},
	})
	return dirs, nil
}
