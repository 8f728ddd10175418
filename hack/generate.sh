#!/bin/sh
# Copies the ClusterVersion, ClusterOperator and ClusterVersionOperator CRDs, in every variant, from the
# version of openshift/api in go.mod to install/.
set -eu
cd "$(dirname "$0")/.."

go mod download github.com/openshift/api
api=$(go list -mod=mod -m -f '{{.Dir}}' github.com/openshift/api)
prefix=0000_00_cluster-version-operator_01

rm -f install/"$prefix"_clusteroperators*.crd.yaml install/"$prefix"_clusterversion*.crd.yaml
install -m 0644 "$api"/config/v1/zz_generated.crd-manifests/"$prefix"_cluster*.crd.yaml install/
install -m 0644 "$api"/operator/v1alpha1/zz_generated.crd-manifests/"$prefix"_clusterversionoperators*.crd.yaml install/
