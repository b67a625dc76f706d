#!/usr/bin/env bash
# The audit step of action.yml. Usage: action.sh MCPAUDIT, with INPUT_* set.
# It writes the SARIF, the job summary and the step's outputs, and annotations
# where nothing is uploaded. It fails only where there is no verdict.
set -euo pipefail

readonly mcpaudit=$1 no_verdict=3
arguments=()

# option FLAG VALUE passes a value unless it is empty.
option() {
  [ -z "$2" ] || arguments+=("--$1=$2")
}

# switch FLAG VALUE [ARGUMENT] refuses a misspelt value, which would turn a check off unnoticed.
switch() {
  case $2 in
    true) arguments+=("--$1${3:+=$3}") ;;
    false) ;;
    *)
      echo "::error title=mcpaudit::The input $1 must be true or false."
      exit "$no_verdict"
      ;;
  esac
}

option fail-on "$INPUT_FAIL_ON"
option baseline "$INPUT_BASELINE"
option lock "$INPUT_LOCK"
option source "$INPUT_SOURCE"
option advisories "$INPUT_ADVISORIES"
switch dependencies "$INPUT_DEPENDENCIES"
switch if-present "$INPUT_IF_PRESENT"
switch require-source "$INPUT_REQUIRE_SOURCE"
switch model "$INPUT_MODEL" "$RUNNER_TEMP/mcpaudit-model"
switch together "$INPUT_TOGETHER"
switch trust-target "$INPUT_TRUST_TARGET"
while read -r names; do
  option allowlist "$names"
done <<<"$INPUT_ALLOWLIST"
while read -r policy; do
  option config "$policy"
done <<<"$INPUT_CONFIG"
while read -r folder; do
  option installed "$folder"
done <<<"$INPUT_INSTALLED"

arguments+=(--)
while read -r target; do
  [ -z "$target" ] || arguments+=("$target")
done <<<"$INPUT_TARGETS"

# also FORMAT FILE appends the report in another format, which must come to the same verdict.
also() {
  if [ "$status" -lt "$no_verdict" ]; then
    { "$mcpaudit" scan --format "$1" "${arguments[@]}" >>"$2"; } 2>&1 || [ $? -eq "$status" ] || status=$no_verdict
  fi
}

reports=$(mktemp -d "$RUNNER_TEMP/mcpaudit-reports.XXXXXX")

# The log quotes the audited server, whose words the runner must not take for commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
status=0
"$mcpaudit" scan --format sarif --output "$reports/mcpaudit.sarif" "${arguments[@]}" 2>&1 || status=$?
also markdown "$GITHUB_STEP_SUMMARY"
[ "$INPUT_UPLOAD_SARIF" = true ] || also github "$reports/annotations"
echo "::$token::"

if [ "$status" -ge "$no_verdict" ]; then
  echo "::error title=mcpaudit::The audit reached no verdict. The log names the cause."
  exit "$no_verdict"
fi
# These are meant as commands, and the audited text in them is escaped.
[ ! -e "$reports/annotations" ] || cat "$reports/annotations"
{
  echo "exit-code=$status"
  echo "sarif-file=$reports/mcpaudit.sarif"
} >>"$GITHUB_OUTPUT"
