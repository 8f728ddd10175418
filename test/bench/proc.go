package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// memory returns a field of /proc/PID/status, such as VmRSS, in MiB.
func memory(pid int, field string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), field+":")
	var kib float64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0, fmt.Errorf("reading %s of process %d: %w", field, pid, err)
	}
	return kib / 1024, nil
}

// cpuTime returns how long a process's threads have run. /proc/PID/stat counts in 10 ms ticks,
// which is too coarse for an idle process.
func cpuTime(pid int) (time.Duration, error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return 0, fmt.Errorf("process %d has no schedstat in /proc", pid)
	}
	var total time.Duration
	for _, file := range threads {
		text, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		var ran time.Duration
		if _, err := fmt.Sscan(string(text), &ran); err != nil {
			return 0, fmt.Errorf("reading %s: %w", file, err)
		}
		total += ran
	}
	return total, nil
}
