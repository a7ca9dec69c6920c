#!/usr/bin/env bash
# Checks the docs against the code.
set -euo pipefail
cd "$(dirname "$0")/.."
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# block LANGUAGE N prints the README's Nth code block in that language.
block() { awk -v fence='```'"$1" -v n="$2" '/^```$/ { on = 0 } on { print } $0 == fence && ++seen == n { on = 1 }' README.md; }

block go 1 >"$tmp/main.go"
go run "$tmp/main.go" | diff <(block text 1) -
echo "the README's program prints what the README says"

go test -list . ./... >"$tmp/tests"
names=$(grep -ohE '\b(Test|Fuzz|Example)[A-Z_]\w+' README.md docs/*.md | sort -u)
for name in $names; do
  grep -qx "$name" "$tmp/tests" || { echo "the docs name $name, which does not exist" >&2; exit 1; }
done
echo "every test that the docs name exists"
