package faults

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

var restarts = flag.Int("restarts", 500, "how often TestRestarts starts the operator")

// TestRestarts times each start of the operator until it leads, while other clients keep the API server busy.
func TestRestarts(t *testing.T) {
	if !*soak {
		return // It measures speed, which only a soak does.
	}
	const target = 2 * time.Second
	c := sandboxtest.Installed(t, sandbox.Options{})
	testenv.Must(t, c.StopOperator())
	writes, began := keepBusy(t, c), time.Now()
	var times []time.Duration
	for n := 1; n <= *restarts; n++ {
		testenv.Must(t, os.Remove(c.Operator.LogFile))
		started := time.Now()
		c.Start(t, sandbox.OperatorOptions{})
		// The Lease is no proof, as it can name a process that does not know it.
		testenv.Must(t, wait.PollUntilContextTimeout(t.Context(), 5*time.Millisecond, 2*testenv.Timeout, true, func(context.Context) (bool, error) {
			if c.Operator.Exited() {
				return false, errors.New("the operator exited")
			}
			log, err := os.ReadFile(c.Operator.LogFile)
			return strings.Contains(string(log), "Successfully acquired lease"), err
		}))
		took := time.Since(started)
		if times = append(times, took); took > target {
			t.Errorf("start %d led after %s:\n%s", n, took, c.OperatorLog(20))
		}
		if n%5 == 0 { // The next start finds no Lease.
			testenv.Must(t, c.KillOperator(t.Context()))
			continue
		}
		testenv.Must(t, c.StopOperator())
		lease, err := c.Kube.CoordinationV1().Leases(sandbox.Namespace).Get(t.Context(), sandbox.Name, metav1.GetOptions{})
		testenv.Must(t, err)
		if holder := ptr.Deref(lease.Spec.HolderIdentity, ""); holder != "" {
			t.Fatalf("stop %d left the Lease to %s", n, holder)
		}
	}
	slices.Sort(times)
	percentile := func(p int) time.Duration { return times[(len(times)-1)*p/100].Round(time.Millisecond) }
	t.Logf("%d starts beside %.0f writes a second led after: least %s, median %s, 90%% %s, 99%% %s, most %s",
		len(times), float64(writes.Load())/time.Since(began).Seconds(), percentile(0), percentile(50), percentile(90), percentile(99), percentile(100))
}

// keepBusy has two clients rewrite a ConfigMap each, as fast as they can, until the test ends. It counts their writes.
func keepBusy(t *testing.T, c *sandboxtest.Cluster) *atomic.Int64 {
	config := c.Plane.Config(controlplane.Admin)
	config.QPS = -1
	configMaps := corev1client.NewForConfigOrDie(config).ConfigMaps(metav1.NamespaceSystem)
	var writes atomic.Int64
	var clients sync.WaitGroup
	t.Cleanup(clients.Wait)
	for i := range 2 {
		clients.Go(func() {
			configMap, err := configMaps.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("load-", i)}}, metav1.CreateOptions{})
			for err == nil {
				configMap.Data = map[string]string{"write": fmt.Sprint(writes.Add(1))}
				configMap, err = configMaps.Update(t.Context(), configMap, metav1.UpdateOptions{})
			}
			if t.Context().Err() == nil {
				t.Errorf("the load ended early: %v", err)
			}
		})
	}
	return &writes
}
