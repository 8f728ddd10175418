package standin

import (
	"bufio"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
)

// ServeWebhooks answers the API server's calls to Service-backed webhooks, until Stop.
func (s *StandIns) ServeWebhooks(services *controlplane.Services) error {
	listener, err := net.Listen("unix", services.Socket)
	if err != nil {
		return fmt.Errorf("starting the webhook stand-in: %w", err)
	}
	s.webhooks = &http.Server{
		Handler: http.HandlerFunc(s.answer), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		TLSConfig: &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			if shipped := s.shippedCertificate(hello); shipped != nil {
				return shipped, nil
			}
			return services.Certificate(hello.ServerName)
		}},
	}
	s.running.Go(func() { _ = s.webhooks.ServeTLS(tunnels{listener}, "", "") }) // Returns when the server is closed.
	return nil
}

// tunnels accepts each connection's HTTP CONNECT, and is itself the far end of the tunnel.
type tunnels struct{ net.Listener }

func (t tunnels) Accept() (net.Conn, error) {
	for {
		conn, err := t.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// The client sends nothing more until it has the reply, so the reader holds nothing back.
		_ = conn.SetDeadline(time.Now().Add(5 * time.Second))
		if _, err = http.ReadRequest(bufio.NewReader(conn)); err == nil {
			_, err = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		}
		if err == nil && conn.SetDeadline(time.Time{}) == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
}

// serviceOf reads a host name of the form NAME.NAMESPACE.svc.
func serviceOf(host string) (namespace, name string) {
	name, namespace, _ = strings.Cut(strings.TrimSuffix(host, ".svc"), ".")
	return namespace, name
}

// shippedCertificate finds one for the host in a Secret, as a chart that fills in caBundle ships.
func (s *StandIns) shippedCertificate(hello *tls.ClientHelloInfo) *tls.Certificate {
	namespace, _ := serviceOf(hello.ServerName)
	secrets, err := s.kube.CoreV1().Secrets(namespace).List(hello.Context(), metav1.ListOptions{})
	if err != nil {
		return nil
	}
	for _, secret := range secrets.Items {
		pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		if err == nil && pair.Leaf.VerifyHostname(hello.ServerName) == nil {
			return &pair
		}
	}
	return nil
}

// ready reports whether a Deployment behind a Service has a pod that could answer.
func (s *StandIns) ready(namespace, name string) bool {
	service, ok := cached[*corev1.Service](s, kindService, namespace+"/"+name)
	if !ok {
		return false
	}
	for _, obj := range s.informers[kindDeployment].GetStore().List() {
		d := obj.(*appsv1.Deployment)
		if d.Namespace == namespace && d.Status.ReadyReplicas > 0 && labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(d.Spec.Template.Labels)) {
			return true
		}
	}
	return false
}

// answer allows any request, and converts by changing apiVersion alone. While nothing is ready it
// fails as an unreachable webhook would, so that failurePolicy decides.
func (s *StandIns) answer(w http.ResponseWriter, r *http.Request) {
	if namespace, name := serviceOf(r.TLS.ServerName); !s.ready(namespace, name) {
		http.Error(w, fmt.Sprintf("the sandbox's webhook stand-in finds no ready Deployment behind Service %s/%s", namespace, name), http.StatusBadGateway)
		return
	}
	var admission admissionv1.AdmissionReview
	var conversion apiextensionsv1.ConversionReview
	var reply runtime.Object
	body, err := io.ReadAll(r.Body)
	switch {
	case err == nil && json.Unmarshal(body, &admission) == nil && admission.Kind == "AdmissionReview" && admission.Request != nil:
		reply = &admissionv1.AdmissionReview{TypeMeta: admission.TypeMeta, Response: &admissionv1.AdmissionResponse{
			UID: admission.Request.UID, Allowed: true, AuditAnnotations: map[string]string{"answered-by": fieldManager},
		}}
	case err == nil && json.Unmarshal(body, &conversion) == nil && conversion.Kind == "ConversionReview" && conversion.Request != nil:
		reply = &apiextensionsv1.ConversionReview{TypeMeta: conversion.TypeMeta, Response: convert(conversion.Request)}
	default:
		http.Error(w, "the sandbox's webhook stand-in answers only admission and conversion reviews", http.StatusNotImplemented)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply)
}

func convert(request *apiextensionsv1.ConversionRequest) *apiextensionsv1.ConversionResponse {
	response := &apiextensionsv1.ConversionResponse{UID: request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, raw := range request.Objects {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(raw.Raw); err != nil {
			response.Result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
			break
		}
		object.SetAPIVersion(request.DesiredAPIVersion)
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Object: object})
	}
	return response
}
