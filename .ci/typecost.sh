#!/usr/bin/env bash
# Fails if one more pooled type adds over 40 KB to a game's binary. Generic code is compiled
# again for each type on each edit of the game, so this size stands for build time too.
set -euo pipefail
cd "$(dirname "$0")/.."
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
module=$(go list -m)

# size N prints the bytes of a game with N types.
size() {
  {
    echo "package main; import (\"$module/manager\"; \"$module/pool\")"
    for i in $(seq "$1"); do
      cat <<GO
type kind$i struct { life int; pad [$i]int32; sprite *string; target pool.Ref[kind1] }
func init() {
	p, _ := manager.CreatePool(manager.Default(), pool.Prototype[kind$i]{Name: "kind$i"}, pool.Config{})
	ref, _ := p.Spawn(func(k *kind$i) { k.life = $i })
	ref.ReleaseAfter(1)
	for ref, k := range p.All() { if k.target.Value() != nil { ref.Release() } }
	for _, k := range p.InOrder() { println(k.life) }
}
GO
    done
    echo "func main() {}"
  } >"$tmp/main.go"
  go build -o "$tmp/game" "$tmp/main.go" && wc -c <"$tmp/game"
}

one=$(size 1)
many=$(size 21)
kb=$(((many - one) / 20 / 1000))
echo "each pooled type adds $kb KB"
[ "$kb" -le 40 ] || { echo "that is over 40 KB: move what does not depend on T to internal/core" >&2; exit 1; }
