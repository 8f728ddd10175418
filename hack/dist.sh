#!/bin/sh
# Builds an archive of both programs for each OS/ARCH given, and their checksums, in dist/.
# make passes GO, VERSION and LDFLAGS.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist
rm -f dist/cluster-version-operator_*.tar.gz dist/SHA256SUMS

for platform; do
	name=cluster-version-operator_${VERSION}_${platform%/*}_${platform#*/}
	CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} "$GO" build -ldflags "-s -w $LDFLAGS" -o "$work/$name/" ./cmd/...
	ln -s kubectl-cvo "$work/$name/kubectl_complete-cvo"
	ln -s kubectl-cvo "$work/$name/oc_complete-cvo"
	cp -R docs "$work/$name/"
	for file in README.md LICENSE; do
		[ ! -f $file ] || cp $file "$work/$name/"
	done
	tar -C "$work" -czf "dist/$name.tar.gz" "$name"
done

cd dist
if command -v sha256sum >/dev/null; then sum=sha256sum; else sum='shasum -a 256'; fi
$sum cluster-version-operator_*.tar.gz | tee SHA256SUMS
