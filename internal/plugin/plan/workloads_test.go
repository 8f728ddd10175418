package plan

import (
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestAnOldRevisionsPodIsNotBlamedOnTheWantedOne(t *testing.T) {
	cluster, err := client.New(testenv.StaticServer(t, map[string]string{
		"/apis/apps/v1/namespaces/ns/statefulsets/db": `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db},
  spec: {selector: {matchLabels: {app: db}}}, status: {replicas: 1, currentRevision: old, updateRevision: new}}`,
		"/api/v1/namespaces/ns/pods": `{apiVersion: v1, kind: PodList, items: [{metadata: {name: db-0, labels: {controller-revision-hash: old}},
  status: {containerStatuses: [{name: db, state: {waiting: {reason: CrashLoopBackOff}}}]}}]}`,
	}))
	testenv.Must(t, err)
	p := &planner{cluster: cluster, plan: &Plan{}}
	w, err := p.predict(t.Context(), step.Manifests{}, payload.ID{Group: "apps", Kind: "StatefulSet", Namespace: "ns", Name: "db"})
	testenv.Must(t, err)
	if w.Pods.Trouble != "" || !strings.Contains(w.Pods.Waiting, "of an earlier revision") {
		t.Errorf("the pods show %+v", w.Pods)
	}
}
