package client

import (
	"context"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// User returns the name by which the API server knows the client. It is empty if the server does not
// tell, as before Kubernetes 1.28.
func (c *Client) User(ctx context.Context) string {
	review := &unstructured.Unstructured{}
	review.SetGroupVersionKind(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"))
	review, err := c.Dynamic.Resource(authenticationv1.SchemeGroupVersion.WithResource("selfsubjectreviews")).Create(ctx, review, metav1.CreateOptions{})
	if err != nil {
		return ""
	}
	return watch.Typed[authenticationv1.SelfSubjectReview](review).Status.UserInfo.Username
}
