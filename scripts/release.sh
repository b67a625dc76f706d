#!/usr/bin/env bash
# Builds the release archive for this machine's system, and its checksum.
# Usage: scripts/release.sh VERSION [FOLDER]
# The parsers are C, so each system builds its own archive. Linux's is static.
set -euo pipefail

version=${1:-}
if ! [[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  echo "usage: $0 VERSION [FOLDER], with a version such as v1.2.3" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${2:-$root/release}"
folder=$(cd "${2:-$root/release}" && pwd)
cd "$root"

export CGO_ENABLED=1
system=$(go env GOOS)
name=mcpaudit_${version#v}_${system}_$(go env GOARCH)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

flags="-s -w -X $(go list -m).version=$version"
if [ "$system" != darwin ]; then
  flags+=" -linkmode external -extldflags -static"
fi
go build -trimpath -tags netgo,osusergo -ldflags "$flags" -o "$stage/$name/mcpaudit$(go env GOEXE)" ./cmd/mcpaudit
cp -R LICENSE README.md CHANGELOG.md docs examples "$stage/$name"

# The binary holds its libraries, whose licences must go with it.
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/mcpaudit | sort -u |
  while read -r module dir; do
    printf '\n======== %s\n\n' "$module"
    find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' \) -exec cat {} +
  done >"$stage/$name/THIRD_PARTY_LICENSES"

cd "$folder"
tar -czf "$name.tar.gz" -C "$stage" "$name"
if command -v sha256sum >/dev/null; then
  sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
else
  shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256"
fi
echo "$folder/$name.tar.gz"
