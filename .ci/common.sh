# shellcheck shell=bash
# What the CI scripts share. Source it from the root of the checkout.

root=$PWD
cache=${MCPAUDIT_CI_CACHE:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/mcpaudit-ci}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
command -v go >/dev/null || PATH=$PATH:/usr/local/go/bin

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# retry COMMAND... gives a download three tries.
retry() {
  "$@" || { sleep 5 && "$@"; } || { sleep 15 && "$@"; }
}

# expect STATUS PATTERN COMMAND... checks a command's exit status and output.
expect() {
  local want=$1 pattern=$2 status=0
  shift 2
  "$@" >"$scratch/output" 2>&1 || status=$?
  if [ "$status" -ne "$want" ] || ! grep -qE "$pattern" "$scratch/output"; then
    cat "$scratch/output"
    fail "$* exited with $status; expected $want and output that matches $pattern"
  fi
}

# build_mcpaudit puts this checkout's command on PATH. With -trimpath, all the
# builds of these scripts share one compilation of the C parsers.
build_mcpaudit() {
  go build -C "$root" -trimpath -o "$scratch/bin/mcpaudit" ./cmd/mcpaudit
  PATH=$scratch/bin:$PATH
}

# go_tool PACKAGE VERSION puts a Go program on PATH.
go_tool() {
  local folder=$cache/${1##*/}-$2
  [ -x "$folder/${1##*/}" ] || GOBIN=$folder retry go install "$1@$2" || return
  PATH=$folder:$PATH
}

# debian_tool NAME installs a program that is missing from the package of that name.
debian_tool() {
  command -v "$1" >/dev/null && return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  [ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
  retry "${apt[@]}" update
  retry "${apt[@]}" install -y --no-install-recommends "$1" >/dev/null
}

# encoder_model downloads the encoder, once, and names its folder in MCPAUDIT_MODEL.
encoder_model() {
  export MCPAUDIT_MODEL=$cache/model
  retry bash "$root/scripts/fetch-model.sh" "$MCPAUDIT_MODEL"
}

# node_tools puts the packages of .ci/node on PATH and NODE_PATH.
node_tools() {
  local folder=$cache/node
  if ! cmp -s "$root/.ci/node/package-lock.json" "$folder/installed"; then
    mkdir -p "$folder"
    cp "$root"/.ci/node/package{,-lock}.json "$folder"
    (cd "$folder" && retry npm ci --no-audit --no-fund --no-update-notifier --loglevel error)
    cp "$root/.ci/node/package-lock.json" "$folder/installed"
  fi
  export NODE_PATH=$folder/node_modules PATH=$folder/node_modules/.bin:$PATH
}
