package cvo

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// saveSignatures keeps an accepted release's signatures in the cluster, so that going back to it
// needs no store. Failing to is no reason to hold the update up.
func (l *loop) saveSignatures(ctx context.Context, egress clusterconfig.EgressConfig, fetched accept.Fetched) {
	if len(fetched.Signatures) == 0 {
		return
	}
	saved := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: signature.Namespace, Name: signature.SavedName, Labels: map[string]string{signature.Label: ""}}}
	if i := slices.IndexFunc(egress.Signatures, func(c *corev1.ConfigMap) bool { return c.Name == signature.SavedName }); i >= 0 {
		saved = egress.Signatures[i].DeepCopy()
	}
	data := signature.Save(saved.BinaryData, pull.Digest(fetched.Release.Image), fetched.Signatures)
	if maps.EqualFunc(data, saved.BinaryData, slices.Equal) {
		return
	}
	saved.BinaryData = data
	l.background.Go(func() {
		// An update soon replaces this process, so the write outlasts a shutdown.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
		defer cancel()
		var err error
		if client := l.client.Core.ConfigMaps(signature.Namespace); saved.ResourceVersion == "" {
			_, err = client.Create(ctx, saved, metav1.CreateOptions{FieldManager: names.FieldManager})
		} else {
			_, err = client.Update(ctx, saved, metav1.UpdateOptions{FieldManager: names.FieldManager})
		}
		if err != nil && !apierrors.IsNotFound(err) {
			klog.FromContext(ctx).Error(err, "Cannot save the release's signatures", "configmap", klog.KObj(saved))
		}
	})
}
