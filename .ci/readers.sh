#!/usr/bin/env bash
# Checks the training scripts, holds the encoder against PyTorch, and scores the command with it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

python=$cache/torch
if ! cmp -s training/requirements.txt "$python/installed"; then
  # conda-forge has a build for the processor alone, a tenth of the size of PyPI's.
  if [ ! -x "$python/bin/pip" ] && command -v micromamba >/dev/null; then
    retry micromamba create -q -y -p "$python" -c conda-forge python=3.13 pip "pytorch-cpu=$(sed -n 's/^torch==//p' training/requirements.txt)"
  elif [ ! -x "$python/bin/pip" ]; then
    python3 -m venv "$python"
  fi
  retry "$python/bin/pip" install --quiet --no-compile --root-user-action ignore -r training/requirements.txt
  cp training/requirements.txt "$python/installed"
fi
encoder_model

(
  cd training
  "$python/bin/ruff" check --no-cache
  "$python/bin/ruff" format --no-cache --check
  "$python/bin/mypy" --cache-dir "$cache/mypy"
)
OMP_NUM_THREADS=1 "$python/bin/python" training/agree.py "$MCPAUDIT_MODEL"
go test -count=1 -tags model -run Model .

scorer=../shared/eval/score
if [ -e "$scorer" ]; then
  build_mcpaudit
  "$scorer" "$scratch/bin/mcpaudit" --model "$MCPAUDIT_MODEL" descriptions+model
else
  echo "skipped: no scorer at $scorer"
fi
