package main

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

const controls = "\u202e\x1b\u009b"

func TestAnErrorHasNoControlCharacters(t *testing.T) {
	output, _ := exec.Command(testenv.Daemon(t), "start", "--flags-dir", dirWith(t, map[string]string{"odd" + controls: ""})).CombinedOutput()
	if !strings.Contains(string(output), "odd") || strings.ContainsAny(string(output), controls) {
		t.Errorf("it printed %q", output)
	}
}

// klog quotes a value of one line, but prints one of several as it is.
func TestTheLogHasNoControlCharacters(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 403, "message": "first\nsecond \u202e\u001b\u009b odd"}`)
	}))
	defer server.Close()
	release := t.TempDir()
	testenv.Must(t, manifests.Write(release, "1.0.0"))
	kubeconfig := dirWith(t, map[string]string{"config": fmt.Sprintf(
		"{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", server.URL)}) + "/config"

	program := testenv.Daemon(t)
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "start", "--release-image=r.test/r:1", "--listen=", "--v=2")
	cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig, "PAYLOAD_OVERRIDE="+release)
	log, err := cmd.StderrPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	defer func() {
		cancel()
		_ = cmd.Wait() // It has been killed.
	}()
	starts := 0
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := lines.Text()
		if strings.ContainsAny(line, controls) {
			t.Fatalf("it logged %q", line)
		}
		if strings.Contains(line, "Starting the cluster-version operator") {
			starts++
		}
		if strings.Contains(line, " odd") && starts == 1 {
			return
		}
	}
	t.Errorf("the server's message was not logged after one start, but the start %d times", starts)
}
