package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Child is a running member of a group.
type Child struct {
	// LogFile holds the child's standard output and error.
	LogFile string

	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start runs cmd as a member of the group, appending its output to the log called name.
func (g *Group) Start(name string, cmd *exec.Cmd) (*Child, error) {
	log, err := g.OpenLog(name)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	// In a process group of its own, the child leaves a terminal's Ctrl-C to us.
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	pid := strconv.Itoa(cmd.Process.Pid)
	pidFile := g.pidFile(name + "-" + pid)
	recordErr := os.WriteFile(pidFile, []byte(pid), 0o600)
	c := &Child{LogFile: log.Name(), cmd: cmd, done: make(chan struct{})}
	go func() {
		c.err = cmd.Wait()
		_ = os.Remove(pidFile)
		close(c.done)
	}()
	if recordErr != nil {
		c.Kill()
		return nil, recordErr
	}
	return c, nil
}

// OpenLog opens the group's log called name for appending.
func (g *Group) OpenLog(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(g.Dir, name+".log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
}

// PID returns the child's process ID.
func (c *Child) PID() int { return c.cmd.Process.Pid }

// Done is closed when the child has ended.
func (c *Child) Done() <-chan struct{} { return c.done }

// Exited reports whether the child has ended.
func (c *Child) Exited() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Wait waits for the child to end, and returns an error unless its exit status is zero.
func (c *Child) Wait() error {
	<-c.done
	return c.err
}

// Signal sends the child a signal.
func (c *Child) Signal(sig os.Signal) error { return c.cmd.Process.Signal(sig) }

// Kill sends SIGKILL and waits for the child to end.
func (c *Child) Kill() {
	_ = c.cmd.Process.Kill() // Fails only if it has ended already.
	<-c.done
}

// Stop sends SIGTERM and returns what Wait does. It kills a child that takes longer than grace.
func (c *Child) Stop(grace time.Duration) error {
	if err := c.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-c.done:
		return c.err
	case <-time.After(grace):
		c.Kill()
		return fmt.Errorf("%s was killed because it was still running %s after SIGTERM", filepath.Base(c.cmd.Path), grace)
	}
}

// Tail returns the last lines of a log file.
func Tail(file string, lines int) string {
	text, err := os.ReadFile(file)
	if err != nil {
		return err.Error()
	}
	all := strings.Split(strings.TrimRight(string(text), "\n"), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}
