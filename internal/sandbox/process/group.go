// Package process runs child programs that cannot outlive this one, however it ends.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// reaperScript waits for its standard input to close, which the kernel does when this process
// ends, even by SIGKILL. It then kills the recorded children and removes the directory.
const reaperScript = `read -r _
for f in "$1"/*.pid; do [ -f "$f" ] && kill -9 "$(cat "$f")"; done
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`

// Group is a temporary directory and the children that work in it. Both go when the group is
// closed or this process ends.
type Group struct {
	// Dir is the temporary directory.
	Dir string

	reaper   *exec.Cmd
	lifeline io.Closer
}

// NewGroup makes an empty group.
func NewGroup() (*Group, error) {
	dir, err := os.MkdirTemp("", "cvo-sandbox-")
	if err != nil {
		return nil, err
	}
	reaper := exec.Command("/bin/sh", "-c", reaperScript, "sandbox-reaper", dir)
	reaper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := reaper.StdinPipe()
	if err == nil {
		err = reaper.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the process that cleans up: %w", err), os.RemoveAll(dir))
	}
	return &Group{Dir: dir, reaper: reaper, lifeline: lifeline}, nil
}

// Close kills the children and removes the directory.
func (g *Group) Close() error {
	files, _ := filepath.Glob(g.pidFile("*"))
	for _, file := range files {
		g.Kill(strings.TrimSuffix(filepath.Base(file), ".pid"))
	}
	return errors.Join(g.lifeline.Close(), g.reaper.Wait())
}

// Wrap returns the path of a script that runs program as the group's member called name. It is
// for libraries that start a process themselves. End that process with Kill. env holds NAME=VALUE.
func (g *Group) Wrap(name, program string, env ...string) (string, error) {
	exports := ""
	for _, variable := range env {
		exports += "export " + Quote(variable) + "\n"
	}
	// envtest first runs each program with --help, which ends by itself and must not be recorded.
	script := fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --help ] || echo $$ >%s\n%sexec %s \"$@\"\n", Quote(g.pidFile(name)), exports, Quote(program))
	path := filepath.Join(g.Dir, name+".sh")
	// A fork while the script is open for writing would make running it fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, os.WriteFile(path, []byte(script), 0o700)
}

// Kill kills the member called name, if it is running, and waits until it is gone.
func (g *Group) Kill(name string) {
	text, err := os.ReadFile(g.pidFile(name))
	if err != nil {
		return
	}
	if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && pid > 1 {
		deadline := time.Now().Add(10 * time.Second)
		for err = syscall.Kill(pid, syscall.SIGKILL); err == nil && time.Now().Before(deadline); err = syscall.Kill(pid, 0) {
			time.Sleep(5 * time.Millisecond)
		}
	}
	_ = os.Remove(g.pidFile(name))
}

func (g *Group) pidFile(name string) string { return filepath.Join(g.Dir, name+".pid") }

// Quote returns s as one word of a shell command.
func Quote(s string) string {
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("/._-:@=", r)
	}
	if s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !plain(r) }) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
