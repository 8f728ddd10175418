#!/bin/sh
# Unpacks promtool, which conda-forge lacks, from the system's Debian or Ubuntu archive into the
# given directory. It installs nothing and needs no root.
set -eu
dest=$1
if ! command -v apt-get >/dev/null; then
	echo "promtool was not found: put it on PATH, or the test of the alerts will skip" >&2
	exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dest" "$work/lists/partial" "$work/cache"
dest=$(cd "$dest" && pwd)
cd "$work"
apt() { apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" "$@"; }

apt update
# Older distributions have it in the server's package.
apt download promtool 2>/dev/null || apt download prometheus
dpkg-deb --fsys-tarfile ./*.deb | tar -xf - ./usr/bin/promtool
mv usr/bin/promtool "$dest/"
