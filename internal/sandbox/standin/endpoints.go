package standin

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	discoveryapply "k8s.io/client-go/applyconfigurations/discovery/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// endpointAddress is reserved for documentation. The API server wants an endpoint that is not on
// loopback before it calls a webhook, but only ever names it to the stand-in's socket.
const endpointAddress = "192.0.2.1"

// learnConversions notes the Services of a release's conversion webhooks, which spares watching
// every CRD. The caller holds s.mu.
func (s *StandIns) learnConversions(r *release.Release) {
	for _, obj := range r.Objects {
		var crd struct {
			Spec struct {
				Conversion struct {
					Webhook struct {
						ClientConfig apiextensionsv1.WebhookClientConfig
					}
				}
			}
		}
		if obj.ID == release.CRD(obj.Name) && obj.Into(&crd) == nil {
			if ref := crd.Spec.Conversion.Webhook.ClientConfig.Service; ref != nil {
				s.converters = append(s.converters, ref.Namespace+"/"+ref.Name)
			}
		}
	}
	s.queueAll(kindService)
}

func (s *StandIns) backsWebhook(service *corev1.Service) bool {
	var configs []admissionv1.WebhookClientConfig
	for _, obj := range s.informers[kindMutating].GetStore().List() {
		for _, hook := range obj.(*admissionv1.MutatingWebhookConfiguration).Webhooks {
			configs = append(configs, hook.ClientConfig)
		}
	}
	for _, obj := range s.informers[kindValidating].GetStore().List() {
		for _, hook := range obj.(*admissionv1.ValidatingWebhookConfiguration).Webhooks {
			configs = append(configs, hook.ClientConfig)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.converters, service.Namespace+"/"+service.Name) || slices.ContainsFunc(configs, func(c admissionv1.WebhookClientConfig) bool {
		return c.Service != nil && c.Service.Namespace == service.Namespace && c.Service.Name == service.Name
	})
}

// syncService gives a webhook's Service an endpoint, in both of the forms that API servers read.
func (s *StandIns) syncService(ctx context.Context, k key) error {
	service, ok := cached[*corev1.Service](s, k.kind, k.name)
	if !ok || len(service.Spec.Selector) == 0 || !s.backsWebhook(service) {
		return nil
	}
	s.mu.Lock()
	done := s.work[k].what == service.ResourceVersion
	s.mu.Unlock()
	if done {
		return nil
	}
	slice := discoveryapply.EndpointSlice(service.Name+"-"+fieldManager, service.Namespace).
		WithLabels(map[string]string{discoveryv1.LabelServiceName: service.Name, discoveryv1.LabelManagedBy: fieldManager}).
		WithAddressType(discoveryv1.AddressTypeIPv4).
		WithEndpoints(discoveryapply.Endpoint().WithAddresses(endpointAddress).WithConditions(discoveryapply.EndpointConditions().WithReady(true)))
	subset := coreapply.EndpointSubset().WithAddresses(coreapply.EndpointAddress().WithIP(endpointAddress))
	for _, port := range service.Spec.Ports {
		slice.WithPorts(discoveryapply.EndpointPort().WithName(port.Name).WithPort(port.Port).WithProtocol(port.Protocol))
		subset.WithPorts(coreapply.EndpointPort().WithName(port.Name).WithPort(port.Port).WithProtocol(port.Protocol))
	}
	options := metav1.ApplyOptions{FieldManager: fieldManager, Force: true}
	if _, err := s.kube.DiscoveryV1().EndpointSlices(service.Namespace).Apply(ctx, slice, options); err != nil {
		return err
	}
	if _, err := s.kube.CoreV1().Endpoints(service.Namespace).Apply(ctx, coreapply.Endpoints(service.Name, service.Namespace).WithSubsets(subset), options); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.work[k] = work{what: service.ResourceVersion}
	return nil
}
