package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// Backup saves etcd to a file with etcdctl, as an administrator would.
func (c *ControlPlane) Backup(ctx context.Context, file string) error {
	return c.etcdctl(ctx, "snapshot", "save", file)
}

// RestoreBackup stops the API server and etcd, restores a backup with etcdctl, and starts them again.
// Unlike with Restore, resource versions go back. With bump, the store's revision then moves past
// the one that it had and is compacted, which is what etcdutl's --bump-revision and --mark-compacted do.
func (c *ControlPlane) RestoreBackup(ctx context.Context, file string, bump bool) error {
	c.StopAPIServer()
	before, err := c.nextRevision(ctx)
	if err != nil {
		return err
	}
	c.Group.Kill(etcdName)
	if err := os.RemoveAll(c.plane.Etcd.DataDir); err != nil {
		return err
	}
	if err := c.etcdctl(ctx, "snapshot", "restore", file, "--data-dir", c.plane.Etcd.DataDir); err != nil {
		return err
	}
	if err := c.plane.Etcd.Start(); err != nil {
		return c.withLogs(err)
	}
	if bump {
		if err := c.bumpRevision(ctx, before); err != nil {
			return err
		}
	}
	return c.StartAPIServer(ctx)
}

// bumpRevision writes until the store is past a revision, since older etcd releases have no flag for it.
func (c *ControlPlane) bumpRevision(ctx context.Context, past int64) error {
	for {
		revision, err := c.nextRevision(ctx)
		if err != nil {
			return err
		}
		if revision > past {
			return c.etcdctl(ctx, "compaction", strconv.FormatInt(revision, 10))
		}
	}
}

// nextRevision makes a write that the API server does not see, and returns its revision.
func (c *ControlPlane) nextRevision(ctx context.Context) (int64, error) {
	var reply struct {
		Header struct {
			Revision int64 `json:",string"`
		}
	}
	err := c.callEtcd(ctx, "put", keyValue{Key: []byte("/sandbox/revision")}, &reply)
	return reply.Header.Revision, err
}

func (c *ControlPlane) etcdctl(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(c.etcdProgram), "etcdctl"), args...)
	cmd.Env = []string{"ETCDCTL_API=3", "ETCDCTL_ENDPOINTS=" + c.plane.Etcd.URL.String()}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("etcdctl %s: %w: %s", args[0], err, out)
	}
	return nil
}
