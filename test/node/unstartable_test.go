package node

import (
	"errors"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func (p *platform) podsThatNeverStart(t *testing.T) {
	p.set(t, "api", server)
	p.set(t, "web", func(a app) runtime.Object { return a.deployment(1, a.probed("exec httpd -f -p 8080 -h /tmp")) })
	p.set(t, "mail", func(a app) runtime.Object {
		return a.deployment(1, withVolume(a.probed(serve), corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "smtp-login"}}))
	})
	broken := p.build(t)
	p.run(t, "crane", "delete", broken.images["api"])
	p.update(t, broken)

	faults := []struct {
		name, component string
		// cause is what status must say besides the pod's name.
		cause string
	}{
		// The kubelet says "not found" of the Secret too, but puts a colon before it only for an image.
		{"an image that is gone", "api", ": not found"},
		{"a probe that gets 404", "web", ": 404"},
		{"a Secret that is missing", "mail", "smtp-login"},
	}
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			pod := p.firstPod(t, broken.requested, broken.images[fault.component])
			p.checkDiagnosed(t, pod, fault.cause)
			if t.Failed() {
				return
			}
			p.operators.await(t, broken.requested, "the ClusterOperator to say so too", func(co *configv1.ClusterOperator) bool {
				return containsAll(conditionOf(co.Status.Conditions, configv1.OperatorProgressing).Message, pod.object.Name, fault.cause)
			})
		})
	}
	t.Run("one cause does not hide the others once it counts as Degraded", func(t *testing.T) {
		p.versions.await(t, broken.requested, "a component to be degraded", says("Degraded=True"))
		testenv.Consistently(t, quietPeriod(), func() error {
			var errs []error
			for _, fault := range faults {
				errs = append(errs, p.stillSays(t, p.firstPod(t, broken.requested, broken.images[fault.component]).object.Name, fault.cause))
			}
			return errors.Join(errs...)
		})
	})
	p.checkHeld(t, broken, "api", "web", "mail")

	for _, fault := range faults {
		p.set(t, fault.component, server)
	}
	p.correct(t)
	p.checkNeverCompleted(t, broken)
}
