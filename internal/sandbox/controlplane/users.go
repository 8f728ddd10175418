package controlplane

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// User is an identity with a bearer token, as the audit log names it.
type User string

// The users of every control plane.
const (
	// Admin is the person at the keyboard, or the test.
	Admin User = "admin"
	// StandIn acts for nodes and second-level operators.
	StandIn User = "stand-in"
	// Operator is the cluster-version operator. Its rights come from OperatorBinding alone.
	Operator User = "operator"
	// SecondOperator is another replica of the operator, with the same rights.
	SecondOperator User = "operator-2"
)

// OperatorAccount is the operator when it runs as its Deployment on plain Kubernetes. The API server issues its tokens.
const OperatorAccount User = "system:serviceaccount:openshift-cluster-version:cluster-version-operator"

// OperatorBinding names the ClusterRoleBinding that gives cluster-admin to both operator users.
const OperatorBinding = "sandbox-operator"

const operatorGroup = "sandbox-operators"

func groups() map[User]string {
	return map[User]string{Admin: "system:masters", StandIn: "system:masters", Operator: operatorGroup, SecondOperator: operatorGroup}
}

// Config returns a client configuration for user, with no client-side rate limit.
func (c *ControlPlane) Config(user User) *rest.Config {
	serving := c.plane.APIServer.SecureServing
	return &rest.Config{
		Host:            "https://" + serving.HostPort(),
		BearerToken:     c.tokens[user],
		TLSClientConfig: rest.TLSClientConfig{CAData: serving.CA},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
}

// Kubeconfig returns the path of user's kubeconfig file.
func (c *ControlPlane) Kubeconfig(user User) string { return c.path(string(user) + ".kubeconfig") }

// WriteKubeconfig saves the server, CA and token of config as a kubeconfig file.
func WriteKubeconfig(path string, config *rest.Config) error {
	const name = "cvo-sandbox"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

func (c *ControlPlane) writeTokens() error {
	c.tokens = map[User]string{}
	var csv strings.Builder
	for user, group := range groups() {
		c.tokens[user] = rand.Text()
		fmt.Fprintf(&csv, "%s,%s,%s,%s\n", c.tokens[user], user, user, group)
	}
	return os.WriteFile(c.path("tokens.csv"), []byte(csv.String()), 0o600)
}

func (c *ControlPlane) setUpUsers(ctx context.Context) error {
	for user := range groups() {
		if err := WriteKubeconfig(c.Kubeconfig(user), c.Config(user)); err != nil {
			return err
		}
	}
	admin, err := kubernetes.NewForConfig(c.Config(Admin))
	if err != nil {
		return err
	}
	if _, err := admin.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: OperatorBinding},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: operatorGroup}},
	}, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("granting the operator its rights: %w", err)
	}
	// Impersonation keeps this check out of the operator's part of the audit log.
	config := c.Config(Admin)
	config.Impersonate = rest.ImpersonationConfig{UserName: string(Operator), Groups: []string{operatorGroup}}
	operator, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		_, err := operator.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
		return err == nil, nil
	})
}
