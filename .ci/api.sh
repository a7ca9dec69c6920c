#!/usr/bin/env bash
# Fails if the public API has changed incompatibly from the baseline in .ci/api.
# With --record, it then makes today's API the baseline: do that for each release.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh
apidiff=$(tool apidiff)

for package in pool events manager manager/inspect manager/managertest manager/savegame; do
  baseline=.ci/api/$(basename $package).export
  # apidiff exits 0 whatever it finds, so its output is the verdict.
  broken=$("$apidiff" -incompatible "$baseline" "./$package")
  if [ -n "$broken" ]; then
    printf 'incompatible change in %s:\n%s\n' "$package" "$broken" >&2
    exit 1
  fi
  if [ "${1:-}" = --record ]; then
    GOFLAGS="$(go env GOFLAGS) -trimpath" "$apidiff" -w "$baseline" "./$package" # without local paths
  fi
done
echo "the API is compatible with its baseline"
