package node

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// unsupported returns an error for a pod that asks for something that the node would otherwise
// leave out in silence.
func unsupported(spec corev1.PodSpec) error {
	container := spec.Containers[0]
	probes := []*corev1.Probe{container.StartupProbe, container.ReadinessProbe, container.LivenessProbe}
	for _, feature := range []struct {
		name string
		used bool
	}{
		{"a second container", len(spec.Containers) > 1},
		{"init containers", len(spec.InitContainers) > 0},
		{"readiness gates", len(spec.ReadinessGates) > 0},
		{"envFrom", len(container.EnvFrom) > 0},
		{"lifecycle hooks", container.Lifecycle != nil},
		{"subPath", slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.SubPath != "" || m.SubPathExpr != "" })},
		{"gRPC probes", slices.ContainsFunc(probes, func(p *corev1.Probe) bool { return p != nil && p.GRPC != nil })},
	} {
		if feature.used {
			return fmt.Errorf("the sandbox does not support %s", feature.name)
		}
	}
	return nil
}

// userOf returns the user that a pod's container runs as, or why it may not run. imageUser is the image's USER.
func userOf(spec corev1.PodSpec, imageUser string) (int, error) {
	pod, container := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{}), ptr.Deref(spec.Containers[0].SecurityContext, corev1.SecurityContext{})
	name, _, _ := strings.Cut(imageUser, ":")
	user, err := strconv.Atoi(cmp.Or(name, "0"))
	if given := cmp.Or(container.RunAsUser, pod.RunAsUser); given != nil {
		user, err = int(*given), nil
	}
	switch {
	case err != nil:
		return 0, fmt.Errorf("the sandbox needs a user's number, and the image has only the name %s", name)
	case user == 0 && ptr.Deref(cmp.Or(container.RunAsNonRoot, pod.RunAsNonRoot), false):
		return 0, errors.New("runAsNonRoot is set, but the container would run as root")
	case user == 0 && ptr.Deref(container.ReadOnlyRootFilesystem, false):
		// Any other user is kept out by the files' permissions.
		return 0, errors.New("the sandbox does not support readOnlyRootFilesystem for a container that runs as root")
	}
	return user, nil
}
