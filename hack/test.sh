#!/bin/sh
# Runs go test, then lists what was skipped for want of a program or payload, which go test
# would otherwise show only under -v.
set -u
TESTENV_SKIPS=$(mktemp)
export TESTENV_SKIPS
# Property tests try the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED="${RAPID_SEED-1}"
trap 'rm -f "$TESTENV_SKIPS"' EXIT

"${GO:-go}" test "$@"
status=$?
if [ -s "$TESTENV_SKIPS" ]; then
	echo
	sort "$TESTENV_SKIPS"
fi
exit $status
