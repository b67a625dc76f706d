#!/usr/bin/env bash
# Installs mcpaudit in both documented ways, and uses it away from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

cp -R testdata/params/twins "$scratch/servers"

# audits_every_language BINARY runs it with no environment, so that neither Go nor a cache can help.
audits_every_language() (
  cd "$scratch/servers"
  expect 2 '^verdict: reject' env -i "$1" --example
  for language in python typescript go; do
    expect 2 '^high\[params/command-injection\]' env -i "$1" "$language-flawed"
    expect 0 '^verdict: (clean|review).* [1-9][0-9]* tools audited' env -i "$1" --fail-on medium "$language-fixed"
  done
)

echo "from the release archive"
archive=$(scripts/release.sh v0.0.0-ci "$scratch/release")
(cd "$scratch/release" && sha256sum --check --quiet ./*.sha256)
mkdir "$scratch/unpacked"
tar -xzf "$archive" -C "$scratch/unpacked" --strip-components 1
expect 1 'not a dynamic executable' env LC_ALL=C ldd "$scratch/unpacked/mcpaudit"
expect 0 '0\.0\.0-ci' "$scratch/unpacked/mcpaudit" --version
(cd "$scratch/unpacked" && expect 2 '^verdict: reject' ./mcpaudit examples/notes/server.json)
audits_every_language "$scratch/unpacked/mcpaudit"

echo "from a clone"
git clone --quiet "file://$root" "$scratch/clone"
(cd "$scratch/clone" && GOBIN=$scratch/installed go install -trimpath ./...)
rm -rf "$scratch/clone"
# pre-commit builds every command in the module, for each of its users.
[ "$(ls "$scratch/installed")" = mcpaudit ] || fail "mcpaudit is not the only command"
audits_every_language "$scratch/installed/mcpaudit"
