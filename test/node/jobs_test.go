package node

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// migrate is the component that is a Job.
const migrate = "migrate"

func jobThatRuns(script string) func(app) runtime.Object {
	return func(a app) runtime.Object { return a.job(a.unprobed(script)) }
}

func (p *platform) installWithFailingJob(t *testing.T) {
	p.set(t, migrate, jobThatRuns("sleep 12; exit 7"))
	broken := p.build(t)
	p.install(t, broken)
	p.checkDiagnosed(t, p.firstPod(t, broken.requested, broken.images[migrate]), "exit status 7")
	if p.lastReached(t) != broken.version {
		t.Error("later objects waited for the Job")
	}
	// Only the Job is left to hold the install.
	for component := range broken.images {
		if component != migrate {
			p.operators.await(t, broken.requested, component+" to be installed", broken.isReportedBy(component))
		}
	}
	if out, err := p.command("kubectl", "cvo", "install", broken.image, "--timeout=2s").CombinedOutput(); err == nil || !strings.Contains(string(out), migrate) {
		t.Errorf("want the install to fail and name the Job, got %v:\n%s", err, out)
	}

	p.set(t, migrate, jobThatRuns("true"))
	corrected := p.build(t)
	p.install(t, corrected)
	p.awaitCompleted(t, corrected)
	p.checkNeverCompleted(t, broken)
}

func (p *platform) failingJob(t *testing.T) {
	start := time.Now()
	// failsAgain checks that the Job fails for the nth time, and then stays as it is.
	failsAgain := func(r *release, since time.Time, n int) {
		t.Helper()
		p.checkDiagnosed(t, p.firstPod(t, since, r.images[migrate]), "exit status 7", "delete it to run it again")
		testenv.Consistently(t, quietPeriod(), func() error {
			_, err := p.kube.BatchV1().Jobs(migrate).Get(t.Context(), migrate, metav1.GetOptions{})
			p.checkHeld(t, r)
			return errors.Join(err, p.jobHasRun(t, migrate, start, n))
		})
	}
	p.set(t, migrate, jobThatRuns("exit 7"))
	broken := p.update(t, p.build(t))
	failsAgain(broken, broken.requested, 1)

	deleted := time.Now()
	p.run(t, "kubectl", "delete", "job", migrate, "--namespace", migrate)
	failsAgain(broken, deleted, 2)

	unchanged := p.request(t, p.build(t), "kubectl", "cvo", "update", "--allow-upgrade-with-warnings")
	failsAgain(unchanged, unchanged.requested, 3)

	p.set(t, migrate, jobThatRuns("true"))
	p.correct(t)
	p.checkNeverCompleted(t, broken)
	p.checkNeverCompleted(t, unchanged)

	// Once it has succeeded, the Job expires as it asked to, and is not run again.
	testenv.Eventually(t, func() error {
		if _, err := p.kube.BatchV1().Jobs(migrate).Get(t.Context(), migrate, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return errors.Join(errors.New("the Job has not expired"), err)
		}
		return nil
	})
	testenv.Consistently(t, quietPeriod(), func() error { return p.jobHasRun(t, migrate, start, 4) })
}

// jobHasRun returns an error unless a component's Job has had that many new pods since a time.
func (p *platform) jobHasRun(t *testing.T, component string, start time.Time, want int) error {
	t.Helper()
	pods := map[string]bool{}
	for _, r := range p.pods.since(t, start) {
		if r.object.Namespace == component && r.object.Status.Phase == corev1.PodPending {
			pods[r.object.Name] = true
		}
	}
	if len(pods) != want {
		return fmt.Errorf("want %d runs of the Job, got the pods %v", want, slices.Sorted(maps.Keys(pods)))
	}
	return nil
}
