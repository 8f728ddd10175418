// Package sandboxtest is the sandbox for tests: its helpers end the test on an error.
package sandboxtest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// Cluster is a sandbox that lasts until the test ends.
type Cluster struct {
	*sandbox.Sandbox
	// Timeout bounds each wait.
	Timeout time.Duration
}

// New starts a sandbox with no operator running. It fills in opts.Tools, and opts.Operator if empty.
func New(t testing.TB, opts sandbox.Options) *Cluster {
	t.Helper()
	opts.Tools = testenv.Tools(t)
	if opts.Operator == "" {
		opts.Operator = testenv.Daemon(t)
	}
	s, err := sandbox.New(context.Background(), opts)
	testenv.Must(t, err)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("closing the sandbox: %v", err)
		}
	})
	return &Cluster{Sandbox: s, Timeout: testenv.Timeout}
}

// Installed starts a sandbox and its operator, and waits until the first release is installed.
func Installed(t testing.TB, opts sandbox.Options) *Cluster {
	t.Helper()
	c := New(t, opts)
	c.Start(t, sandbox.OperatorOptions{})
	c.Complete(t, c.Releases[0])
	return c
}

// Start starts an operator. If the test fails, the end of its log is shown.
func (c *Cluster) Start(t testing.TB, opts sandbox.OperatorOptions) {
	t.Helper()
	testenv.Must(t, c.StartOperator(opts))
	operator := c.Operator
	t.Cleanup(func() {
		if t.Failed() && c.Operator == operator {
			t.Logf("end of the operator's log:\n%s", c.OperatorLog(40))
		}
	})
}

// Leading waits until the Lease is held, or the operator has exited.
func (c *Cluster) Leading(t testing.TB) {
	t.Helper()
	testenv.Eventually(t, func() error {
		lease, err := c.Kube.CoordinationV1().Leases(sandbox.Namespace).Get(t.Context(), sandbox.Name, metav1.GetOptions{})
		if c.Operator.Exited() || err == nil && ptr.Deref(lease.Spec.HolderIdentity, "") != "" {
			return nil
		}
		return errors.Join(errors.New("nobody holds the Lease"), err)
	})
}

// Save stops the operator if it is running, and returns a snapshot for Reset.
func (c *Cluster) Save(t testing.TB) controlplane.Snapshot {
	t.Helper()
	if c.Operator != nil && !c.Operator.Exited() {
		testenv.Must(t, c.StopOperator())
	}
	snapshot, err := c.Plane.Snapshot(t.Context())
	testenv.Must(t, err)
	return snapshot
}

// Reset puts the cluster back to a snapshot, with no operator running, so that subtests can share it.
func (c *Cluster) Reset(t testing.TB, snapshot controlplane.Snapshot) {
	t.Helper()
	testenv.Must(t, c.Restore(t.Context(), snapshot))
}

// Get reads the ClusterVersion.
func (c *Cluster) Get(t testing.TB) *configv1.ClusterVersion {
	t.Helper()
	cv, err := c.ClusterVersion(t.Context())
	testenv.Must(t, err)
	return cv
}

// Until waits for a ClusterVersion that done accepts. what says what is awaited.
func (c *Cluster) Until(t testing.TB, what string, done func(*configv1.ClusterVersion) bool) *configv1.ClusterVersion {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), c.Timeout)
	defer cancel()
	cv, err := c.WaitFor(ctx, done)
	if err != nil {
		t.Fatalf("waiting for %s: %v\n%s", what, err, sandbox.Describe(cv))
	}
	return cv
}

// Complete waits until the cluster has finished moving to a release.
func (c *Cluster) Complete(t testing.TB, r *release.Release) *configv1.ClusterVersion {
	t.Helper()
	return c.Until(t, r.Version+" to complete", func(cv *configv1.ClusterVersion) bool { return sandbox.Completed(cv, r) })
}

// Condition waits for a condition to have a status, and each of texts in its reason or message.
func (c *Cluster) Condition(t testing.TB, name configv1.ClusterStatusConditionType, status configv1.ConditionStatus, texts ...string) *configv1.ClusterVersion {
	t.Helper()
	return c.Until(t, string(name)+"="+string(status)+" "+strings.Join(texts, " … "), func(cv *configv1.ClusterVersion) bool {
		got := sandbox.Condition(cv, name)
		for _, text := range texts {
			if !strings.Contains(got.Reason+": "+got.Message, text) {
				return false
			}
		}
		return got.Status == status
	})
}

// Force requests a forced update to an image.
func (c *Cluster) Force(t testing.TB, image string) {
	t.Helper()
	testenv.Must(t, c.RequestUpdate(t.Context(), configv1.Update{Image: image, Force: true}))
}

// Behave sets the behavior of a stand-in.
func (c *Cluster) Behave(t testing.TB, name string, behavior standin.Behavior) {
	t.Helper()
	testenv.Must(t, c.SetBehavior(t.Context(), name, behavior))
}

// Audit returns the requests since a mark.
func (c *Cluster) Audit(t testing.TB, since controlplane.Mark) controlplane.Requests {
	t.Helper()
	requests, err := c.Plane.Audit(since)
	testenv.Must(t, err)
	return requests
}

// Variant returns the directory of a copy of a sample with files of release-manifests replaced.
// Empty content removes the file. Pass it to AddRelease, or to Registry.Push if it is malformed.
func (c *Cluster) Variant(t testing.TB, version string, files map[string]string) string {
	t.Helper()
	dir, err := c.Sample(version)
	testenv.Must(t, err)
	for name, content := range files {
		if path := filepath.Join(dir, "release-manifests", name); content == "" {
			testenv.Must(t, os.Remove(path))
		} else {
			testenv.Must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

// OCCommand returns a command that runs the real oc as the administrator.
func (c *Cluster) OCCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.OC(t), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig(), "KUBECACHEDIR="+c.Path("oc-cache"))
	return cmd
}

// OC runs the real oc, which must succeed, and returns its standard output and error.
func (c *Cluster) OC(t testing.TB, args ...string) string {
	t.Helper()
	out, err := c.OCCommand(t, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("oc %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}
