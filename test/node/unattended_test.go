package node

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// smoke is the component that tests the others. Its Job is the same in every release.
const smoke = "smoke"

// TestUnattendedUpdates only publishes releases. The cluster finds them in the registry.
func TestUnattendedUpdates(t *testing.T) {
	t.Parallel()
	p := newPlatform(t)
	p.describeOnFailure(t)
	p.run(t, "kubectl", "patch", "configmap", operatorName+"-flags", "--namespace", operatorNamespace, "--patch", `{"data":{"update-check-interval":"2s"}}`)
	// The smoke test reads what the release has configured.
	configure := func(state string) {
		p.write(t, "config", &corev1.ConfigMap{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Name: "config", Namespace: smoke}, Data: map[string]string{"STATE": state},
		})
	}
	p.set(t, "api", server)
	p.set(t, smoke, func(a app) runtime.Object {
		pod := a.unprobed(`test "$STATE" = good || exit 7`)
		pod.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "config"}}}}
		job := a.job(pod)
		job.Annotations = map[string]string{names.RunAnnotation: "always"}
		return job
	})
	p.plain = []string{"config"}
	configure("good")
	first := p.build(t)
	p.install(t, first)
	p.awaitCompleted(t, first)
	p.run(t, "kubectl", "patch", "clusterversion", "version", "--type=merge", "--patch", `{"spec":{"channel":"stable","upstream":"oci://`+releaseRepository+`"}}`)
	settings := p.command("kubectl", "apply", "--filename", "-")
	settings.Stdin = strings.NewReader("{apiVersion: cvo.openshift.io/v1alpha1, kind: UpdateSettings, metadata: {name: cluster}, spec: {autoUpdate: true, autoRollback: true}}")
	if out, err := settings.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	p.fields = "previous: [1.0.0]\nreversibleTo: [1.0.0]\n"
	publish := func(state string) *release {
		since := time.Now()
		configure(state)
		p.set(t, "api", server)
		r := p.build(t)
		p.sign(t, r)
		r.requested = since
		return r
	}
	broken := publish("bad")
	isBack := func(cv *configv1.ClusterVersion) bool {
		history := cv.Status.History
		return len(history) == 3 && history[0].Image == first.image && cvstatus.Completed(history[0])
	}
	back := p.versions.await(t, broken.requested, "the rollback to complete", isBack)
	t.Logf("the cluster was back at %s %.0f s after %s was published", first.version, back.seen.Sub(broken.requested).Seconds(), broken.version)
	if c := conditionOf(back.object.Status.Conditions, cvstatus.RolledBack); !containsAll(c.Message, broken.version, `job "smoke/smoke"`, "exit status 7") {
		t.Errorf("RolledBack is %+v", c)
	}
	if pods := p.livePods(t, operatorNamespace); len(pods) != 1 || imageOf(&pods[0]) != first.image || p.lastReached(t) != first.version {
		t.Errorf("the cluster is back, but not its operator, or it got past the smoke test: %+v", pods)
	}
	p.operators.await(t, back.object.Status.History[0].StartedTime.Time, "api to be back", first.isReportedBy("api"))

	// The failed release is still on offer.
	p.versions.await(t, back.object.Status.History[0].StartedTime.Time, broken.version+" to be offered", func(cv *configv1.ClusterVersion) bool {
		return isBack(cv) && len(cv.Status.AvailableUpdates) == 1 && cvstatus.IsTrue(cv.Status, configv1.RetrievedUpdates)
	})
	testenv.Consistently(t, quietPeriod(), func() error {
		if cv := p.latest(t); !isBack(cv) || cv.Spec.DesiredUpdate.Image != first.image || cvstatus.IsTrue(cv.Status, failing) {
			return fmt.Errorf("the cluster does not stay at %s: %+v", first.version, cv)
		}
		return p.jobHasRun(t, smoke, first.requested, 2)
	})

	p.rollbacks++
	corrected := publish("good")
	cv := p.awaitCompleted(t, corrected).object
	p.checkNeverCompleted(t, broken)
	testenv.Must(t, p.jobHasRun(t, smoke, first.requested, 3))
	if history := cv.Status.History; !history[0].Verified || !history[2].Verified || !strings.Contains(history[1].AcceptedRisks, "exit status 7") || conditionOf(cv.Status.Conditions, cvstatus.RolledBack).Status != "" {
		t.Errorf("the status is %+v", cv.Status)
	}
}
