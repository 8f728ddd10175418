package sandbox

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// OperatorOptions say how to run the operator. The zero value runs ours on the first release.
type OperatorOptions struct {
	// Release becomes --release-image and the payload on disk.
	Release *release.Release
	// Program is another build of our operator, to run in place of Options.Operator.
	Program string
	// Upstream is the path of upstream's operator, to run it in place of ours.
	Upstream string
	// User names the process in the audit log, and its log file. The default is controlplane.Operator.
	User controlplane.User
	// Kubeconfig replaces User's own, for example to go through a proxy.
	Kubeconfig string
	// Args and Env are added last, so they win.
	Args, Env []string
}

// StartOperator starts an operator process, which becomes s.Operator. It does not wait for anything.
func (s *Sandbox) StartOperator(opts OperatorOptions) error {
	r, user := cmp.Or(opts.Release, s.Releases[0]), cmp.Or(opts.User, controlplane.Operator)
	args := []string{
		"start",
		"--kubeconfig=" + cmp.Or(opts.Kubeconfig, s.Plane.Kubeconfig(user)),
		"--release-image=" + r.Image,
		"--node-name=sandbox",
		"--listen=",
		"--update-service=" + s.UpdateService,
		"--v=2",
	}
	program := cmp.Or(opts.Program, s.opts.Operator)
	if opts.Upstream == "" {
		args = append(args, "--cache-dir="+s.Path(string(user)+"-cache"))
	} else {
		// Upstream's field manager is the name that it is run by.
		program = s.Path("cluster-version-operator")
		target, err := filepath.Abs(opts.Upstream)
		if err == nil {
			err = os.Symlink(target, program)
		}
		if err != nil && !os.IsExist(err) {
			return err
		}
	}
	cmd := exec.Command(program, append(args, opts.Args...)...)
	cmd.Env = append(append(os.Environ(), "PAYLOAD_OVERRIDE="+r.Dir, "CLUSTER_PROFILE="+release.Profile), opts.Env...)
	child, err := s.Plane.Group.Start(string(user), cmd)
	if err == nil {
		s.Operator = child
	}
	return err
}

// StopOperator ends the operator with SIGTERM, and returns an error unless it exits with status 0.
func (s *Sandbox) StopOperator() error { return s.Operator.Stop(130 * time.Second) }

// KillOperator ends the operator with SIGKILL, and frees its Lease.
func (s *Sandbox) KillOperator(ctx context.Context) error {
	s.Operator.Kill()
	return s.FreeLease(ctx)
}

// FreeLease deletes the operator's Lease, so that a successor need not wait for a dead holder's to expire.
func (s *Sandbox) FreeLease(ctx context.Context) error {
	err := s.Kube.CoordinationV1().Leases(Namespace).Delete(ctx, Name, metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// OperatorLog returns the last lines that the operator has logged.
func (s *Sandbox) OperatorLog(lines int) string {
	if s.Operator == nil {
		return ""
	}
	return process.Tail(s.Operator.LogFile, lines)
}
