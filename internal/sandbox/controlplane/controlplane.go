// Package controlplane runs a real etcd and kube-apiserver on loopback, with nothing installed in them.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

const (
	etcdName      = "etcd"
	apiServerName = "kube-apiserver"
	startTimeout  = 2 * time.Minute
)

// Options configure a control plane.
type Options struct {
	// Tools says where etcd and kube-apiserver are.
	Tools tools.Set
	// APIServerFlags are extra flags, each "--name=value". They replace defaults of the same name.
	APIServerFlags []string
}

// ControlPlane is a running etcd and kube-apiserver.
type ControlPlane struct {
	// Group holds their files and processes. Other members may join it, and end with them.
	Group *process.Group
	// Services is how the API server reaches webhooks.
	Services *Services

	plane envtest.ControlPlane
	// etcdProgram has etcdctl beside it.
	etcdProgram string
	tokens      map[User]string
	logs        []*os.File
}

// Start starts a control plane and waits until every User can use it.
func Start(ctx context.Context, opts Options) (*ControlPlane, error) {
	group, err := process.NewGroup()
	if err != nil {
		return nil, err
	}
	c := &ControlPlane{Group: group, etcdProgram: opts.Tools.Etcd}
	if err := c.start(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *ControlPlane) start(ctx context.Context, opts Options) error {
	if err := c.configure(opts); err != nil {
		return err
	}
	if err := c.plane.Start(); err != nil {
		return c.withLogs(err)
	}
	if err := c.waitReady(ctx); err != nil {
		return err
	}
	return c.setUpUsers(ctx)
}

func (c *ControlPlane) configure(opts Options) error {
	etcdPath, etcdLog, err := c.enrol(etcdName, opts.Tools.Etcd)
	if err != nil {
		return err
	}
	serverPath, serverLog, err := c.enrol(apiServerName, opts.Tools.APIServer, "SSL_CERT_FILE="+c.path("services-ca.crt"))
	if err != nil {
		return err
	}
	if err := errors.Join(
		os.Mkdir(c.path("etcd"), 0o700),
		os.Mkdir(c.path("certs"), 0o700),
		os.WriteFile(c.path("audit-policy.yaml"), []byte(auditPolicy), 0o600),
		c.writeTokens(),
		c.routeServices(),
	); err != nil {
		return err
	}

	c.plane.Etcd = &envtest.Etcd{Path: etcdPath, DataDir: c.path("etcd"), Out: etcdLog, Err: etcdLog, StartTimeout: startTimeout}
	// A lone member still sits out an election timeout before it serves.
	c.plane.Etcd.Configure().Set("unsafe-no-fsync", "true").Set("heartbeat-interval", "20").Set("election-timeout", "100")

	c.plane.APIServer = &envtest.APIServer{Path: serverPath, CertDir: c.path("certs"), Out: serverLog, Err: serverLog, StartTimeout: startTimeout}
	args := c.plane.APIServer.Configure().
		Set("token-auth-file", c.path("tokens.csv")).
		Set("audit-policy-file", c.path("audit-policy.yaml")).
		Set("audit-log-path", c.AuditLog()).
		Set("audit-log-maxsize", "100000").
		Set("service-cluster-ip-range", "10.0.0.0/16").
		// With these the server needs no route off the machine and never dials a Service address.
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("egress-selector-config-file", c.path("egress.yaml")).
		Set("enable-aggregator-routing", "true")
	for _, flag := range opts.APIServerFlags {
		name, value, ok := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !ok {
			value = "true"
		}
		args.Set(name, value)
	}
	return nil
}

// enrol prepares a program for envtest to start as a member of the group.
func (c *ControlPlane) enrol(name, program string, env ...string) (string, *os.File, error) {
	if program == "" {
		return "", nil, fmt.Errorf("%s was not found", name)
	}
	log, err := c.Group.OpenLog(name)
	if err != nil {
		return "", nil, err
	}
	c.logs = append(c.logs, log)
	path, err := c.Group.Wrap(name, program, env...)
	return path, log, err
}

// Stop ends every process of the group and removes its files.
func (c *ControlPlane) Stop() error {
	c.StopAPIServer()
	for _, log := range c.logs {
		_ = log.Close()
	}
	return c.Group.Close()
}

// StopAPIServer kills the API server, as a crash would. etcd keeps running.
func (c *ControlPlane) StopAPIServer() { c.Group.Kill(apiServerName) }

// StartAPIServer starts a stopped API server again, with the same address, certificates and data.
func (c *ControlPlane) StartAPIServer(ctx context.Context) error {
	if err := c.plane.APIServer.Start(); err != nil {
		return c.withLogs(err)
	}
	return c.waitReady(ctx)
}

// RestartAPIServer kills the API server and starts it again.
func (c *ControlPlane) RestartAPIServer(ctx context.Context) error {
	c.StopAPIServer()
	return c.StartAPIServer(ctx)
}

func (c *ControlPlane) waitReady(ctx context.Context) error {
	client, err := kubernetes.NewForConfig(c.Config(Admin))
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		return client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil, nil
	})
	if err != nil {
		return c.withLogs(fmt.Errorf("waiting for the API server: %w", err))
	}
	return nil
}

func (c *ControlPlane) withLogs(err error) error {
	for _, log := range c.logs {
		err = fmt.Errorf("%w\nend of %s:\n%s", err, filepath.Base(log.Name()), process.Tail(log.Name(), 8))
	}
	return err
}

func (c *ControlPlane) path(name string) string { return filepath.Join(c.Group.Dir, name) }
