package standin_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const convertedCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}},
             {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}],
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: converter}}}}}}`

func TestWebhooksAnswerWhileTheirDeploymentIsReady(t *testing.T) {
	plane := testenv.ControlPlane(t)
	crd, err := yaml.YAMLToJSON([]byte(convertedCRD))
	testenv.Must(t, err)
	releases := []*release.Release{{Objects: []release.Object{{ID: release.CRD("widgets.example.com"), JSON: crd}}}}
	standIns, err := standin.Start(context.Background(), plane.Config(controlplane.StandIn), 0, releases)
	testenv.Must(t, err)
	defer standIns.Stop()
	testenv.Must(t, standIns.ServeWebhooks(plane.Services))

	kube, client := kubernetes.NewForConfigOrDie(plane.Config(controlplane.Admin)), dynamic.NewForConfigOrDie(plane.Config(controlplane.Admin))
	create := func(resource, text string) error {
		object := &unstructured.Unstructured{}
		testenv.Must(t, yaml.Unmarshal([]byte(text), object))
		gv, _ := schema.ParseGroupVersion(object.GetAPIVersion())
		_, err := client.Resource(gv.WithResource(resource)).Namespace(object.GetNamespace()).Create(t.Context(), object, metav1.CreateOptions{})
		return err
	}
	for _, name := range []string{"hook", "converter"} {
		testenv.Must(t, create("services", `{apiVersion: v1, kind: Service, metadata: {namespace: default, name: `+name+`}, spec: {selector: {app: hook}, ports: [{port: 443, targetPort: https}]}}`))
	}
	testenv.Must(t, create("validatingwebhookconfigurations", `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook},
  webhooks: [{name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hook}},
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts]}]}]}`))
	try := func() error {
		_, err := kube.CoreV1().ServiceAccounts("default").Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{GenerateName: "a"}}, metav1.CreateOptions{})
		return err
	}
	refused := func() error {
		if err := try(); err == nil || !strings.Contains(err.Error(), "stand-in finds no ready Deployment behind Service default/hook") {
			return fmt.Errorf("want a refusal that names the stand-in, got: %w", err)
		}
		return nil
	}
	testenv.Eventually(t, refused)

	testenv.Must(t, create("deployments", `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: default, name: hook}, spec: {
  selector: {matchLabels: {app: hook}}, template: {metadata: {labels: {app: hook}}, spec: {containers: [{name: hook, image: example.com/hook}]}}}}`))
	testenv.Eventually(t, try)
	testenv.Must(t, create("customresourcedefinitions", convertedCRD))
	testenv.Eventually(t, func() error {
		return create("widgets", `{apiVersion: example.com/v2, kind: Widget, metadata: {namespace: default, name: converted}}`)
	})

	_, err = kube.AppsV1().Deployments("default").Patch(t.Context(), "hook", types.MergePatchType, []byte(`{"spec":{"replicas":0}}`), metav1.PatchOptions{})
	testenv.Must(t, err)
	testenv.Eventually(t, refused)
}
