#!/bin/sh
# Usage: test.sh all|node FLAG...
# Runs go test, then lists what was skipped for want of a program or payload, which go test
# would otherwise show only under -v.
set -u
TESTENV_SKIPS=$(mktemp)
export TESTENV_SKIPS
# Property tests try the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED="${RAPID_SEED-1}"
trap 'rm -f "$TESTENV_SKIPS"' EXIT

go=${GO:-go} status=0 which=$1
shift
if [ "$which" = all ]; then
	packages=$("$go" list ./...) || exit
	# shellcheck disable=SC2046 # Each line is one package.
	"$go" test $(echo "$packages" | grep -v '/test/node$') "$@" || status=$?
fi
# The real node's tests measure times and keep the machine busy, so they run alone.
"$go" test ./test/node "$@" || status=$?
if [ -s "$TESTENV_SKIPS" ]; then
	echo
	sort "$TESTENV_SKIPS"
fi
exit $status
