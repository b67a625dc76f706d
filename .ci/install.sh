#!/usr/bin/env bash
# Installs mcpaudit in both documented ways, and uses it away from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

audits_the_example() {
  (cd "$scratch" && expect 2 '^verdict: reject' "$1" --example)
}

echo "from the release archive"
archive=$(scripts/release.sh v0.0.0-ci "$scratch/release")
(cd "$scratch/release" && sha256sum --check --quiet ./*.sha256)
mkdir "$scratch/unpacked"
tar -xzf "$archive" -C "$scratch/unpacked" --strip-components 1
expect 1 'not a dynamic executable' env LC_ALL=C ldd "$scratch/unpacked/mcpaudit"
expect 0 '0\.0\.0-ci' "$scratch/unpacked/mcpaudit" --version
audits_the_example "$scratch/unpacked/mcpaudit"

echo "from a clone"
git clone --quiet "file://$root" "$scratch/clone"
(cd "$scratch/clone" && GOBIN=$scratch/installed go install -trimpath ./...)
rm -rf "$scratch/clone"
# pre-commit builds every command in the module, for each of its users.
[ "$(ls "$scratch/installed")" = mcpaudit ] || fail "mcpaudit is not the only command"
audits_the_example "$scratch/installed/mcpaudit"
