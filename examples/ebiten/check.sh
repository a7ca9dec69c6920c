#!/usr/bin/env bash
# Lints this example, then runs it under Xvfb and, as wasm, in headless Chromium.
# Usage: check.sh [folder for the logs, the report and the two screenshots]
#
# On Debian or Ubuntu it needs:
#   apt-get install gcc pkg-config libgl1-mesa-dev libgl1-mesa-dri libxcursor-dev libxi-dev \
#     libxinerama-dev libxrandr-dev libxxf86vm-dev xvfb xauth chromium python3
set -euo pipefail
out=$(realpath -m "${1:-$(mktemp -d)}")
mkdir -p "$out"
cd "$(dirname "$0")"
source ../../.ci/tools.sh

for program in gcc xvfb-run chromium python3; do
  command -v "$program" >/dev/null || { echo "$program is missing; the top of $0 lists the packages" >&2; exit 1; }
done

# A peak of five digits means that at least 10,000 bullets were on screen at once.
many_bullets='Bullet: peak [0-9]{5}'

go vet .
"$(tool golangci-lint)" run .
go build -o "$out/game" .
xvfb-run -a -s '-screen 0 1024x700x24' "$out/game" -frames 1400 -screenshot "$out/desktop.png" -report "$out/report.html" 2>&1 | tee "$out/desktop.log"
grep -q 'Bullet shrank' "$out/desktop.log"
grep -q 'would have done' "$out/report.html"
grep -qE "$many_bullets" "$out/desktop.log"

GOOS=js GOARCH=wasm go build -o "$out/game.wasm" .
cp index.html "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$out"
python3 browser.py "$out" | tee "$out/browser.log"
grep -qE "$many_bullets" "$out/browser.log"
echo "ok: the screenshots are in $out"
