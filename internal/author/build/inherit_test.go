package build_test

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

// Upstream's main branch has such a ConfigMap. Its namespace goes with the old operator, so it could never be applied.
func TestTheOldOperatorsOwnConfigMapsAreNotInherited(t *testing.T) {
	configMap := func(namespace string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: " + namespace + "}}")}
	}
	built, _ := load(t, map[string]string{"release.yaml": header}, fstest.MapFS{
		"release-manifests/release-metadata": {Data: []byte(`{"kind": "cincinnati-metadata-v0", "version": "1.0.0"}`)},
		"release-manifests/image-references": {Data: []byte(`{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": "1.0.0"}}`)},
		"manifests/prompts.yaml":             configMap("openshift-lightspeed"),
		"manifests/gates.yaml":               configMap("openshift-config-managed"),
	})
	for name, want := range map[string]bool{"manifests/prompts.yaml": false, "manifests/gates.yaml": true} {
		if _, err := fs.Stat(built.FS(), name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
