#!/usr/bin/env bash
# Checks SARIF with Microsoft's validator, under its general and its GitHub rules.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

node_tools
build_mcpaudit

# The validator exits with 0 whatever it finds, so its output is what counts.
readonly complaint='\): (error|warning) '
validate() {
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$(node -p 'require("@microsoft/sarif-multitool")')" validate \
    --config "$root/.ci/sarif-validator.xml" --rule-kind 'Sarif;Ghas' --level 'Error;Warning' "$@"
}

cp sarif/testdata/*.sarif "$scratch"
cp -R testdata/integration "$scratch/odd [name] #1"
cd "$scratch"
tar -czf packed.tgz -C odd* flawed
expect 2 verdict mcpaudit --format sarif --output example.sarif --example
expect 2 verdict mcpaudit --format sarif --output source.sarif odd*/flawed
expect 2 verdict mcpaudit --format sarif --output archive.sarif packed.tgz
expect 2 verdict mcpaudit --format sarif --output piped.sarif - <"$root/testdata/integration/poisoned.json"

logs=(*.sarif)
expect 0 "Done\. ${#logs[@]} files scanned" validate "${logs[@]}"
! grep -E "$complaint" "$scratch/output" || fail "the validator has complaints"

echo "the validator refuses a broken log"
sed 's/"startLine": [0-9]*/"startLine": 0/' typical.sarif >broken.sarif
expect 0 "$complaint" validate broken.sarif
