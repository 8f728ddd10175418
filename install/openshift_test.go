package install_test

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// read returns the object of a kind and name that OpenShift gets from the release in dir.
func read[T any](t *testing.T, dir, kind, name string) (object T) {
	t.Helper()
	release, err := payload.Load(os.DirFS(dir), payload.Options{Image: "r.test/release:1", Profile: payload.DefaultProfile})
	testenv.Must(t, err)
	for _, m := range release.Select(payload.Filter{Profile: payload.DefaultProfile}) {
		if m.ID.Kind == kind && m.ID.Name == name {
			testenv.Must(t, json.Unmarshal(m.JSON(), &object))
			return object
		}
	}
	t.Fatalf("%s has no %s %s", dir, kind, name)
	return object
}

func podTemplate(t *testing.T, dir string) corev1.PodTemplateSpec {
	return read[appsv1.Deployment](t, dir, "Deployment", "cluster-version-operator").Spec.Template
}

func ourPodTemplate(t *testing.T) corev1.PodTemplateSpec {
	dir := t.TempDir()
	testenv.Must(t, manifests.Write(dir, manifests.Versions()[0]))
	return podTemplate(t, dir)
}

// test/node has upstream's real program do the merge.
func TestThePodSurvivesUpstreamsMerge(t *testing.T) {
	ours := ourPodTemplate(t)
	container := ours.Spec.Containers[0]
	for _, stock := range []string{"openshift-4.19", "openshift-4.20"} {
		theirs := podTemplate(t, testenv.Release(t, stock))
		if !equality.Semantic.DeepEqual(ours.Spec.AutomountServiceAccountToken, theirs.Spec.AutomountServiceAccountToken) || ours.Name != theirs.Name || container.StartupProbe != nil {
			t.Errorf("%s: the pod differs in a field that upstream's operator does not copy", stock)
		}
		if !equality.Semantic.DeepEqual(ours.Spec.Tolerations[:min(len(ours.Spec.Tolerations), len(theirs.Spec.Tolerations))], theirs.Spec.Tolerations) {
			t.Errorf("%s: our tolerations do not begin with upstream's: %v", stock, theirs.Spec.Tolerations)
		}
	}
	i := slices.IndexFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == "/var/run/secrets/kubernetes.io/serviceaccount" })
	if i < 0 || !slices.ContainsFunc(ours.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Name == container.VolumeMounts[i].Name && v.Projected != nil && v.Projected.DefaultMode != nil && v.Projected.Sources[0].ServiceAccountToken != nil
	}) {
		t.Error("the pod has no projected token with a mode")
	}
}

func TestThePodMeetsItsSecurityContextConstraint(t *testing.T) {
	template := ourPodTemplate(t)
	pod, security := template.Spec, template.Spec.Containers[0].SecurityContext
	for _, stock := range []string{"openshift-4.19", "openshift-4.20"} {
		constraint := read[struct {
			AllowHostNetwork         bool
			RunAsUser                struct{ Type string }
			SeccompProfiles, Volumes []string
			RequiredDropCapabilities []corev1.Capability
		}](t, testenv.Release(t, stock), "SecurityContextConstraints", template.Annotations["openshift.io/required-scc"])
		volumes := []string{}
		for _, volume := range pod.Volumes {
			var source map[string]json.RawMessage
			encoded, err := json.Marshal(volume.VolumeSource)
			testenv.Must(t, errors.Join(err, json.Unmarshal(encoded, &source)))
			volumes = slices.AppendSeq(volumes, maps.Keys(source))
		}
		for rule, met := range map[string]bool{
			"the network":  constraint.AllowHostNetwork || !pod.HostNetwork,
			"the user":     constraint.RunAsUser.Type == "MustRunAsRange" && pod.SecurityContext.RunAsUser == nil && security.RunAsUser == nil,
			"seccomp":      slices.Contains(constraint.SeccompProfiles, "runtime/default") && pod.SecurityContext.SeccompProfile.Type == corev1.SeccompProfileTypeRuntimeDefault,
			"capabilities": len(security.Capabilities.Add) == 0 && slices.Equal(security.Capabilities.Drop, constraint.RequiredDropCapabilities),
			"volumes":      sets.New(constraint.Volumes...).HasAll(volumes...),
		} {
			if !met {
				t.Errorf("%s: the pod breaks the rule for %s of %+v", stock, rule, constraint)
			}
		}
	}
}
