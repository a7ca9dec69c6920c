# Sourced by the check scripts. `tool NAME` installs a pinned tool if need be, and
# prints its path.

declare -A pinned=(
  [golangci-lint]=github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
  [apidiff]=golang.org/x/exp/cmd/apidiff@v0.0.0-20261009195045-ca0d7ba23607
)

tool() {
  local version=${pinned[$1]##*@}
  local dir=${XDG_CACHE_HOME:-$HOME/.cache}/gamepool-tools/$1-$version-$(go env GOVERSION)
  # The linter takes minutes to compile, so take conda-forge's build where that can be had.
  if [ ! -x "$dir/bin/$1" ] && [ "$1" = golangci-lint ] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$dir" -c conda-forge "$1=${version#v}" >&2 || true
  fi
  [ -x "$dir/bin/$1" ] || GOBIN=$dir/bin go install "${pinned[$1]}" >&2
  echo "$dir/bin/$1"
}
