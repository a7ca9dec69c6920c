# Sourced by the check scripts. `tool NAME` installs a pinned tool if need be, and
# prints its path.

declare -A pinned=(
  [golangci-lint]=github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
  [apidiff]=golang.org/x/exp/cmd/apidiff@v0.0.0-20261009195045-ca0d7ba23607
)

tool() {
  local dir=${XDG_CACHE_HOME:-$HOME/.cache}/gamepool-tools/$1-${pinned[$1]##*@}-$(go env GOVERSION)
  [ -x "$dir/$1" ] || GOBIN=$dir go install "${pinned[$1]}" >&2
  echo "$dir/$1"
}
