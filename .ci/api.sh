#!/usr/bin/env bash
# Holds the exported names of the root package and sarif against the first release.
# A break passes only if CHANGELOG.md has the broken name in backticks, as apidiff spells it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

release=8d581fb
if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
  # The workflow fetches the whole history, so there its absence is a fault.
  [ -z "${GITHUB_ACTIONS:-}" ] || fail "this clone's history lacks $release, the first release"
  echo "skipped: this clone's history lacks $release, the first release; run: git fetch --unshallow"
  exit
fi
go_tool golang.org/x/exp/cmd/apidiff v0.0.0-20261211212107-2c960c75c82f

mkdir "$scratch/release"
git archive "$release" | tar -x -C "$scratch/release"
export GOFLAGS=-trimpath # shares the compiled C parsers with the other steps
module=$(go list -m)
unexplained=0
for package in "$module" "$module/sarif"; do
  (cd "$scratch/release" && apidiff -w "$scratch/old" "$package")
  apidiff -w "$scratch/new" "$package"
  apidiff -incompatible "$scratch/old" "$scratch/new" >"$scratch/breaks"
  while read -r _ name change; do
    if grep -qF "\`${name%:}\`" CHANGELOG.md; then
      echo "explained in CHANGELOG.md: $package $name $change"
    else
      echo "$package $name $change"
      unexplained=$((unexplained + 1))
    fi
  done < <(grep '^- ' "$scratch/breaks")
done
[ "$unexplained" -eq 0 ] || fail "$unexplained breaks of the API of $release are not named in CHANGELOG.md"
echo "the API of $release holds"
