//go:build !linux

package node

import "os/exec"

// Confine does nothing on this system.
func Confine(*exec.Cmd, string, int) {}

// CanConfine reports that this system cannot give a process its own root directory.
func CanConfine() bool { return false }
