#!/usr/bin/env bash
# Scores the command on the labelled sets, where they lie beside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

scorer=../shared/eval/score
if [ ! -e "$scorer" ]; then
  echo "skipped: no scorer at $scorer"
  exit
fi
build_mcpaudit
"$scorer" "$scratch/bin/mcpaudit" cases formats hostile workflow descriptions defaults secrets review rollout
"$scorer" "$scratch/bin/mcpaudit" faults --only defaults/
"$scorer" "$scratch/bin/mcpaudit" faults --only spelling/
"$scorer" "$scratch/bin/mcpaudit" faults --only noise/
"$scorer" "$scratch/bin/mcpaudit" faults --only hidden/
"$scorer" "$scratch/bin/mcpaudit" faults --only sdk/
"$scorer" "$scratch/bin/mcpaudit" faults --only flaws/
"$scorer" "$scratch/bin/mcpaudit" faults --only go/
"$scorer" "$scratch/bin/mcpaudit" faults --only text/
