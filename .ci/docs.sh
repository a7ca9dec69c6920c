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
names=$(grep -ohE '`(Test|Fuzz|Example)[A-Z_]\w+' README.md docs/*.md | tr -d '`' | sort -u)
for name in $names; do
  grep -qx "$name" "$tmp/tests" || { echo "the docs name $name, which does not exist" >&2; exit 1; }
done
echo "every test that the docs name exists"

# A code block after <!-- from FILE --> must have only lines of that file, which the tests run.
awk '/^<!-- from / { file = $3; next } /^```$/ { file = "" } file && NF && !/^```/ { $1 = $1; print file, $0 }' docs/*.md |
  while read -r file line; do
    awk '{ $1 = $1; print }' "$file" >"$tmp/source"
    grep -qF -- "$line" "$tmp/source" || { echo "the docs quote a line that $file does not have: $line" >&2; exit 1; }
  done
echo "the code that the docs quote is in the files that they name"
