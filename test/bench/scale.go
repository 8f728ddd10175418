package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
)

const (
	// operators is how many an OpenShift release has.
	operators = 33
	unrelated = 50_000
	// restTime outlasts the operator's housekeeping after work.
	restTime = 12 * time.Second
)

// scale measures how the operator's cost grows with the release, the cluster and the operators' chatter.
func scale(ctx context.Context, opts sandbox.Options, churn time.Duration) error {
	dir, err := os.MkdirTemp("", "cvo-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := inSandbox(ctx, "ours, among unrelated objects", opts, crowded); err != nil {
		return err
	}
	for _, components := range []int{operators, 10 * operators} {
		opts.Releases = nil
		for _, version := range []string{"1.0.0", "1.1.0"} {
			opts.Releases = append(opts.Releases, filepath.Join(dir, fmt.Sprint(components, "-", version)))
			if err := writeSynthetic(opts.Releases[len(opts.Releases)-1], version, components); err != nil {
				return err
			}
		}
		floor := figures{}
		if err := inSandbox(ctx, fmt.Sprintf("the floor, with %d operators", components), opts, floorRun{figures: floor, delay: opts.Delay}.measure); err != nil {
			return err
		}
		fmt.Printf("%d operators, the floor: install %s s, update %s s\n", components, summary(floor[installTime]), summary(floor[updateTime]))
		err := inSandbox(ctx, fmt.Sprintf("ours, with %d operators", components), opts, func(ctx context.Context, s *sandbox.Sandbox) error {
			if err := grown(ctx, s); err != nil || components == operators {
				return err
			}
			return chattering(ctx, s, churn)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rested returns the operator's resident and peak memory once it has come to rest.
func rested(ctx context.Context, s *sandbox.Sandbox) (resident, peak float64, err error) {
	err = sleep(ctx, restTime)
	resident, residentErr := memory(s.Operator.PID(), "VmRSS")
	peak, peakErr := memory(s.Operator.PID(), "VmHWM")
	return resident, peak, errors.Join(err, residentErr, peakErr)
}

func grown(ctx context.Context, s *sandbox.Sandbox) error {
	for i, name := range []string{"install", "update"} {
		if i > 0 {
			if err := s.StopOperator(); err != nil {
				return err
			}
		}
		took, err := timeMove(ctx, s, sandbox.OperatorOptions{Release: s.Releases[i]})
		if err != nil {
			return err
		}
		cpu, cpuErr := cpuTime(s.Operator.PID())
		resident, peak, err := rested(ctx, s)
		if err := errors.Join(err, cpuErr); err != nil {
			return err
		}
		fmt.Printf("%d objects, %s: %s s, of which our CPU %s s; %s MiB idle, %s MiB peak\n",
			len(s.Releases[i].Objects), name, number(took.Seconds()), number(cpu.Seconds()), number(resident), number(peak))
	}
	return nil
}

// crowded compares restarts on one cluster before and after it fills with Secrets and ConfigMaps.
func crowded(ctx context.Context, s *sandbox.Sandbox) error {
	if _, err := timeMove(ctx, s, sandbox.OperatorOptions{Release: s.Releases[0]}); err != nil {
		return err
	}
	restarts := func() (samples []float64, err error) {
		for range 3 {
			if err := errors.Join(s.StopOperator(), s.StartOperator(sandbox.OperatorOptions{})); err != nil {
				return nil, err
			}
			resident, _, err := rested(ctx, s)
			if err != nil {
				return nil, err
			}
			samples = append(samples, resident)
		}
		return samples, nil
	}
	before, err := restarts()
	if err != nil {
		return err
	}
	group, filling := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := range unrelated / 2 {
		group.Go(func() error {
			// These are in a namespace where the operator reads objects by name.
			meta, data := metav1.ObjectMeta{Name: fmt.Sprint("unrelated-", i)}, map[string]string{"key": strings.Repeat("x", 1000)}
			_, secretErr := s.Kube.CoreV1().Secrets("openshift-config").Create(filling, &corev1.Secret{ObjectMeta: meta, StringData: data}, metav1.CreateOptions{})
			_, err := s.Kube.CoreV1().ConfigMaps("openshift-config").Create(filling, &corev1.ConfigMap{ObjectMeta: meta, Data: data}, metav1.CreateOptions{})
			return errors.Join(secretErr, err)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	running, _, runningErr := rested(ctx, s)
	after, err := restarts()
	if err := errors.Join(err, runningErr); err != nil {
		return err
	}
	fmt.Printf("%d unrelated objects: %s MiB before, %s MiB in the same process after, %s MiB after a restart (%+.1f%%)\n",
		unrelated, summary(before), number(running), summary(after), 100*(median(after)/median(before)-1))
	return nil
}

// chattering has every operator rewrite the message of a healthy condition each second.
func chattering(ctx context.Context, s *sandbox.Sandbox, period time.Duration) error {
	client := s.Config.ConfigV1().ClusterOperators()
	list, err := client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	// The stand-ins would put their own messages back.
	s.StopStandIns()
	mark, began := s.Plane.Mark(), time.Now()
	var rewrites atomic.Int64
	group, running := errgroup.WithContext(ctx)
	for i, operator := range list.Items {
		group.Go(func() error {
			for next := began.Add(time.Duration(i) * time.Second / time.Duration(len(list.Items))); time.Since(began) < period; next = next.Add(time.Second) {
				patch := fmt.Appendf(nil, `[{"op":"add","path":"/status/conditions/0/message","value":"write %d"}]`, rewrites.Add(1))
				if err := sleep(running, time.Until(next)); err != nil {
					return err
				}
				if _, err := client.Patch(running, operator.Name, types.JSONPatchType, patch, metav1.PatchOptions{}, "status"); err != nil {
					return err
				}
			}
			return nil
		})
	}
	var samples []string
	cpuBefore, cpuErr := cpuTime(s.Operator.PID())
	for range 10 {
		err := sleep(running, period/10)
		resident, memoryErr := memory(s.Operator.PID(), "VmRSS")
		if err := errors.Join(err, memoryErr); err != nil {
			return errors.Join(group.Wait(), err)
		}
		samples = append(samples, number(resident))
	}
	cpuAfter, err := cpuTime(s.Operator.PID())
	if err := errors.Join(group.Wait(), cpuErr, err); err != nil {
		return err
	}
	log, err := s.Plane.Audit(mark)
	work := log.By(controlplane.Operator).Work()
	fmt.Printf("%d operators, %s status writes a second for %s: %d writes and %d reads of ours, %s%% of a core; MiB at each tenth: %s\n",
		len(list.Items), number(float64(rewrites.Load())/period.Seconds()), period, len(work.Writes()), len(work)-len(work.Writes()),
		number(100*(cpuAfter-cpuBefore).Seconds()/period.Seconds()), strings.Join(samples, " "))
	return err
}
