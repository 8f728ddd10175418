package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func (w *world) trustsCosign(t *testing.T) {
	first, second := testenv.NewCosignKey(t), testenv.NewCosignKey(t)
	dir := w.Variant(t, "1.1.0", nil)
	policy := docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: release-verification, namespace: %s, annotations: {%s: '', %s: 'true'}}, data: {%s1: %q, store-1: 'file:///var/empty'}}",
		signature.Namespace, signature.PolicyAnnotation, "include.release.openshift.io/self-managed-high-availability", signature.KeyPrefix, second.Public)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "release-manifests", sandbox.VerificationFile), []byte("---\n"+policy), 0o600))
	bringsKey, err := w.AddRelease(t.Context(), dir)
	testenv.Must(t, err)
	next := w.renumbered(t, "1.1.7", nil, nil)

	// The administrator's key verifies a .sig tag.
	w.resume(t, sandbox.OperatorOptions{})
	w.create(t, "someone", updateSettings)
	w.patch(t, updateSettings, fmt.Sprintf("{spec: {trust: {keys: [{name: kms, publicKey: %q}]}}}", first.Public))
	first.Sign(t, bringsKey.Image, testenv.CosignTag)
	w.request(t, bringsKey.Image)
	contains(t, w.Complete(t, bringsKey).Status.History[0].AcceptedRisks, `"kms"`)

	// The release's key verifies a bundle.
	second.Attest(t, next.Image)
	w.request(t, next.Image)
	w.Condition(t, accepted, no, "(no signature)", "attestation")
	contains(t, w.refused(t, "plan", next.Image), "attestation")
	w.patch(t, updateSettings, "{spec: {paused: true}}")
	w.Condition(t, "Paused", yes)
	second.Sign(t, next.Image)
	if p := w.planned(t, next.Image); p.Verdict == plan.Fails {
		t.Error(planText(t, p))
	}
	w.patch(t, updateSettings, "{spec: {paused: false}}")
	if entry := w.Complete(t, next).Status.History[0]; !entry.Verified || lacking(entry.AcceptedRisks, "kms") == "" {
		t.Errorf("the history has %+v", entry)
	}
}
