package cvo

import (
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// events records Events about the ClusterVersion. It is the steps' Observer, and never blocks.
type events struct {
	broadcaster record.EventBroadcaster
	recorder    record.EventRecorder
	subject     *corev1.ObjectReference
	tally       tally
}

func newEvents(client *kube.Client, config configuration, counted func()) *events {
	// Every event has the same subject, so the usual allowance for one object would soon run out.
	broadcaster := record.NewBroadcaster(record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: 100, QPS: 0.2, MaxEvents: 50}))
	broadcaster.StartRecordingToSink(&corev1client.EventSinkImpl{Interface: client.Core.Events("")})
	return &events{
		broadcaster: broadcaster,
		tally:       tally{changed: counted, repairs: map[string]int{}},
		recorder:    broadcaster.NewRecorder(runtime.NewScheme(), corev1.EventSource{Component: config.Namespace}),
		subject:     &corev1.ObjectReference{APIVersion: configv1.GroupVersion.String(), Kind: "ClusterVersion", Namespace: config.Namespace, Name: config.Name},
	}
}

func (e *events) stop() { e.broadcaster.Shutdown() }

func (e *events) normal(reason, message string) {
	e.recorder.Event(e.subject, corev1.EventTypeNormal, reason, text.Line(message, 1000))
}

func (e *events) warning(reason, message string) {
	e.recorder.Event(e.subject, corev1.EventTypeWarning, reason, text.Line(message, 1000))
}

// Repaired implements step.Observer.
func (e *events) Repaired(m *payload.Manifest, what string) {
	e.tally.repaired(m.ID.Kind)
	e.warning("DriftRepaired", "Repaired "+m.ID.String()+": "+what)
}

// Removed implements step.Observer.
func (e *events) Removed(reason, message string) { e.warning(reason, message) }

// Failed implements step.Observer.
func (e *events) Failed(*payload.Manifest) { e.tally.failed() }

func (e *events) loading(target request.Target) {
	e.normal(accept.LoadPayload, "Loading payload "+accept.Describe(target))
}

// acceptance records a change of the ReleaseAccepted condition.
func (e *events) acceptance(c cvstatus.Condition) {
	switch {
	case c.Status != configv1.ConditionFalse:
		e.normal(c.Reason, c.Message)
	case c.Reason == accept.PreconditionChecks:
		e.warning("PreconditionBlock", c.Message)
	case c.Reason == cvstatus.InvalidSettings, c.Reason == cvstatus.GateFailed, c.Reason == cvstatus.GateUnreadable:
		e.warning(c.Reason, c.Message)
	default:
		e.warning(c.Reason+"Failed", c.Message)
	}
}

// accepted records on what grounds an update has started.
func (e *events) accepted(next *accept.Acceptance) {
	target := accept.Describe(next.Name())
	if next.Unverified {
		e.warning(accept.RetrievePayload, next.Note)
	}
	if len(next.Findings) > 0 {
		e.warning("PreconditionWarn", "Precondition warnings for payload loaded "+target+": "+next.Findings.String())
	}
	if len(next.Findings.Blocking()) == 0 {
		e.normal("PreconditionsPassed", "Preconditions passed for payload loaded "+target)
	}
}
