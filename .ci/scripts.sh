#!/usr/bin/env bash
# Lints what is not Go: shell scripts, workflows and the report page's script.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

debian_tool shellcheck
git grep -lzE '^#!.*\b(ba)?sh$|^# shellcheck shell=' -- .ci scripts | xargs -0 shellcheck --external-sources

go_tool github.com/rhysd/actionlint/cmd/actionlint v1.7.12
actionlint

node_tools
oxlint --deny-warnings internal/render/page .ci/page.test.cjs
tsc --allowJs --checkJs --strict --noEmit --target es2022 --lib es2022,dom internal/render/page/script.js
