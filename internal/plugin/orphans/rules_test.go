package orphans

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
)

func TestKeep(t *testing.T) {
	const label = "labels: {cvo.openshift.io/managed: 'true'}, "
	written := func(manager, operation, field string) string {
		return label + "managedFields: [{manager: " + manager + ", operation: " + operation + ", fieldsV1: {'f:" + field + "': {}}}]"
	}
	cv := &configv1.ClusterVersion{}
	cv.UID = "cv"
	for _, c := range []struct{ metadata, spec, want string }{
		{label, "", ""},
		{"", "", "was removed"},
		{label + "ownerReferences: [{kind: ClusterVersion, name: version, uid: cv}]", "", ""},
		{label + "annotations: {meta.helm.sh/release-name: app}", "", "Helm"},
		{label + "annotations: {release.openshift.io/create-only: 'True'}", "", "create-only"},
		{label + "deletionTimestamp: '2026-01-01T00:00:00Z'", "", "being deleted"},
		{label, "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}", "volume claims"},
		{written("kubectl-edit", "Update", "spec"), "", ""},
		{written("labeller", "Update", "metadata"), "", ""},
		{written("operator", "Update", "spec"), "", `"operator"`},
		{written("flux", "Apply", "metadata"), "", `"flux"`},
	} {
		live := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte("{apiVersion: apps/v1, kind: StatefulSet, metadata: {uid: u, "+c.metadata+"}, spec: {"+c.spec+"}}"), live); err != nil {
			t.Fatal(err)
		}
		if got := reasonToKeep(inventory.Entry{Group: "apps", Kind: "StatefulSet", UID: "u"}, live, cv); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s %s: got %q, want %q", c.metadata, c.spec, got, c.want)
		}
	}
}

func TestSettled(t *testing.T) {
	for _, c := range []struct {
		state   configv1.UpdateState
		desired *configv1.Update
		settled bool
	}{
		{configv1.CompletedUpdate, nil, true},
		{configv1.CompletedUpdate, &configv1.Update{Version: "1.0.0"}, true},
		{configv1.CompletedUpdate, &configv1.Update{Image: "one"}, true},
		{configv1.CompletedUpdate, &configv1.Update{Version: "1.1.0"}, false},
		{configv1.CompletedUpdate, &configv1.Update{Version: "1.0.0", Image: "two"}, false},
		{configv1.PartialUpdate, nil, false},
	} {
		cv := &configv1.ClusterVersion{}
		cv.Spec.DesiredUpdate, cv.Status.History = c.desired, []configv1.UpdateHistory{{State: c.state, Version: "1.0.0", Image: "one"}}
		if err := CheckSettled(cv); (err == nil) != c.settled {
			t.Errorf("%s with %+v: got %v", c.state, c.desired, err)
		}
	}
}
