package requester

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

func TestWhoAsked(t *testing.T) {
	auto := Note{Image: "b", Requester: Requester{Source: AutoUpdate}}.Annotations()
	for name, c := range map[string]struct {
		asked       *configv1.Update
		manager     string
		annotations map[string]string
		want        Requester
	}{
		"nobody":                 {annotations: auto, want: Requester{Source: Unrequested}},
		"another release":        {&configv1.Update{Image: "c"}, "oc", nil, Requester{Source: Unrequested}},
		"oc":                     {&configv1.Update{Image: "b"}, "oc", nil, Requester{Source: Client, Manager: "oc"}},
		"by version":             {&configv1.Update{Version: "2.0.0"}, "argocd", nil, Requester{Source: Client, Manager: "argocd"}},
		"the operator":           {&configv1.Update{Image: "b"}, names.FieldManager, auto, Requester{Source: AutoUpdate}},
		"oc after the operator":  {&configv1.Update{Image: "b"}, "oc", auto, Requester{Source: Client, Manager: "oc"}},
		"a note that is damaged": {&configv1.Update{Image: "b"}, names.PluginFieldManager, map[string]string{names.RequestAnnotation: "{"}, Requester{Source: Client, Manager: names.PluginFieldManager}},
		"a note with escapes": {
			&configv1.Update{Image: "b"}, names.PluginFieldManager, Note{Image: "b", Requester: Requester{Source: Client, User: "a\nb", Reason: "\x1b[2J"}}.Annotations(),
			Requester{Source: Client, User: "a b", Reason: "�[2J"},
		},
	} {
		cv := &configv1.ClusterVersion{Spec: configv1.ClusterVersionSpec{DesiredUpdate: c.asked}}
		cv.Annotations, cv.ManagedFields = c.annotations, Managers([]metav1.ManagedFieldsEntry{
			{Manager: "installer", FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:channel":{}}}`)},
			{Manager: c.manager, FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:desiredUpdate":{"f:image":{},"f:version":{}}}}`)},
		})
		if got := Of(cv, "2.0.0", "b"); got != c.want || len(cv.ManagedFields) != 1 {
			t.Errorf("%s: got %+v from %d managers", name, got, len(cv.ManagedFields))
		}
	}
}
