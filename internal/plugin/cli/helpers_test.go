package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/cli"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// run runs the plugin in this process.
func run(t *testing.T, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, errOut strings.Builder
	err = cli.Run(t.Context(), args, &out, &errOut)
	return out.String(), errOut.String(), err
}

// useCluster points KUBECONFIG at a server that has a ClusterVersion's status, a list of
// ClusterOperators and a progress record.
func useCluster(t *testing.T, status, operators, record string) {
	t.Helper()
	const config = "/apis/config.openshift.io/v1/"
	server := testenv.StaticServer(t, map[string]string{
		config + "clusterversions/version": "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, spec: {channel: c}, status: {" + status + "}}",
		config + "clusteroperators":        "{apiVersion: config.openshift.io/v1, kind: ClusterOperatorList, items: [" + operators + "]}",
		"/api/v1/namespaces/" + names.Namespace + "/configmaps/" + progress.Name: fmt.Sprintf(
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {format: '1', content: %q}}", progress.Name, record),
	})
	useServer(t, server.Host)
}

// useServer points KUBECONFIG at a URL.
func useServer(t *testing.T, url string) {
	t.Helper()
	t.Setenv("KUBECONFIG", filepath.Join(writeTree(t, map[string]string{"config": fmt.Sprintf(
		"{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: %q}}]}", url)}), "config"))
}

// included is the annotation that selects a manifest.
const included = names.ProfileAnnotationPrefix + payload.DefaultProfile + ": 'true'"

// payloadWith writes a release that has one file of manifests, and returns its directory.
func payloadWith(t *testing.T, file, content string) string {
	t.Helper()
	return writeTree(t, map[string]string{
		"manifests/.keep":                    "",
		"release-manifests/release-metadata": `{"kind": "cincinnati-metadata-v0", "version": "1.0.0"}`,
		"release-manifests/image-references": `{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": "1.0.0"}}`,
		file:                                 content,
	})
}
