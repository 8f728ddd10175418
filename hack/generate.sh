#!/bin/sh
# Copies the ClusterVersion, ClusterOperator and ClusterVersionOperator CRDs, in every variant, from the
# version of openshift/api in go.mod to install/. It names the files by the rules in install/install.go.
set -eu
cd "$(dirname "$0")/.."

go mod download github.com/openshift/api
api=$(go list -mod=mod -m -f '{{.Dir}}' github.com/openshift/api)
prefix=0000_00_cluster-version-operator_01

# for_feature_sets prints a manifest with another list of feature sets.
for_feature_sets() { sed "s|\(release.openshift.io/feature-set:\) .*|\1 $1|" "$2"; }

rm -f install/"$prefix"_clusteroperators*.crd.yaml install/"$prefix"_clusterversion*.crd.yaml
install -m 0644 "$api"/config/v1/zz_generated.crd-manifests/"$prefix"_cluster*.crd.yaml install/

# OKD shares the default feature set's file, which it can only while the two are equal.
versions=install/"$prefix"_clusterversions
for_feature_sets Default "$versions"-OKD.crd.yaml | cmp - "$versions"-Default.crd.yaml
for_feature_sets Default,OKD "$versions"-OKD.crd.yaml >"$versions"-Default.crd.yaml
rm "$versions"-OKD.crd.yaml

for set in CustomNoUpgrade DevPreviewNoUpgrade TechPreviewNoUpgrade; do
	for_feature_sets $set "$api"/operator/v1alpha1/zz_generated.crd-manifests/"$prefix"_clusterversionoperators.crd.yaml \
		>install/"$prefix"_clusterversionoperators-$set.crd.yaml
done
