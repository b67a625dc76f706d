#!/usr/bin/env bash
# Runs the hooks with the real pre-commit, as they stand in the last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

debian_tool pre-commit
# pre-commit builds in a GOPATH of its own. These let it reuse our modules and objects.
GOMODCACHE=$(go env GOMODCACHE)
export GOMODCACHE GOFLAGS="${GOFLAGS:-} -trimpath" PRE_COMMIT_HOME=$scratch/pre-commit

git clone --quiet "$root" "$scratch/hooks"
git init --quiet "$scratch/project"
cd "$scratch/project"
git config user.name test
git config user.email test@example.com

stage() {
  cp "$root/testdata/integration/$1"/* .
  git add --all
}

echo "try-repo passes with nothing to audit"
echo "Notes on the garden." >notes.txt
git add --all
expect 0 Passed pre-commit try-repo "$scratch/hooks" mcpaudit

echo "try-repo refuses a flaw when only a helper file has changed"
stage fixed
git commit --quiet --message "Add the server"
stage flawed
expect 1 params/command-injection pre-commit try-repo "$scratch/hooks" mcpaudit

echo "try-repo passes the fix"
stage fixed
expect 0 Passed pre-commit try-repo "$scratch/hooks" mcpaudit --all-files

echo "mcpaudit-system, with arguments, blocks a real commit and passes its fix"
build_mcpaudit
cat >.pre-commit-config.yaml <<EOF
repos:
  - repo: $scratch/hooks
    rev: $(git -C "$scratch/hooks" rev-parse HEAD)
    hooks:
      - id: mcpaudit-system
        args: [--fail-on, high]
EOF
pre-commit install >/dev/null
stage flawed
expect 1 params/command-injection git commit --message "Use the shell"
stage fixed
expect 0 Passed git commit --message "Add the hook"
