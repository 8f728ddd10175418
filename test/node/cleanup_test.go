package node

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// victimVariable tells a copy of the test program to start a node and wait to be killed.
const victimVariable = "NODE_TEST_VICTIM"

// TestAKilledTestLeavesNothing kills a test that has a pod running on its node. A panic or a
// timeout ends a test in the same way, with no cleanup.
func TestAKilledTestLeavesNothing(t *testing.T) {
	t.Parallel()
	requireNode(t)
	if os.Getenv(victimVariable) != "" {
		n := startNode(t)
		n.run(t, "kubectl", "run", "sleeper", "--image", busyboxImage, "--", "sleep", "inf")
		n.awaitPod(t, "default", "is running", isRunning)
		fmt.Println(n.dir)
		_, _ = io.Copy(io.Discard, os.Stdin) // It returns only if the killer has died first.
		return
	}

	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"=true")
	_, err := victim.StdinPipe()
	testenv.Must(t, err)
	stdout, err := victim.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, victim.Start())
	output := bufio.NewReader(stdout)
	line, _ := output.ReadString('\n') // After an error it is no directory.
	dir := strings.TrimSpace(line)
	cgroups, err := os.ReadFile(filepath.Join(dir, "cgroups"))
	if err != nil {
		rest, _ := io.ReadAll(output)
		t.Fatalf("no node was started: %s%s", line, rest)
	}

	testenv.Must(t, victim.Process.Kill())
	_ = victim.Wait() // It reports the kill.
	// A cgroup cannot be removed while it has a process, so these cover the processes too.
	for _, path := range append(strings.Fields(string(cgroups)), dir) {
		testenv.Eventually(t, func() error {
			if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
				return errors.Join(fmt.Errorf("%s is still there", path), err)
			}
			return nil
		})
	}
}
