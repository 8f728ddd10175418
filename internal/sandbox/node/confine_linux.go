package node

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// Confine makes a command run as user, with root as its root directory. Unless this process is
// root's, it does that in a user namespace. It gives an image its own paths, and is no defence.
func Confine(cmd *exec.Cmd, root string, user int) {
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Chroot: root}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(user), Gid: uint32(user)}
		return
	}
	cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Geteuid(), Size: 1}}
	cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getegid(), Size: 1}}
}

// CanConfine reports whether this machine allows what Confine asks for.
func CanConfine() bool {
	// A start that gets as far as missing its program has done everything else.
	cmd := &exec.Cmd{Path: "/nonexistent/program"}
	Confine(cmd, "/", 65532)
	return errors.Is(cmd.Start(), fs.ErrNotExist)
}
