name: mcpaudit
description: Audit MCP servers in Python, JavaScript, TypeScript or Go for poisoned descriptions, undisclosed behaviour and injection flaws.
branding:
  icon: shield
  color: blue

inputs:
  targets:
    description: Files, folders or archives to audit, one on each line.
    default: "."
  fail-on:
    description: The lowest severity that fails the job (low, medium, high or critical). By default the policy's fail_on, or else low.
    default: ""
  allowlist:
    description: The only tools allowed, as names or globs, separated by commas or lines.
    default: ""
  config:
    description: Policy files, one on each line, the highest authority first.
    default: ""
  baseline:
    description: A baseline or a JSON report, whose findings are already known.
    default: ""
  lock:
    description: A lock file that holds the approved definitions and effects.
    default: ""
  source:
    description: The source of a definition that does not lie beside it.
    default: ""
  installed:
    description: Folders with the installed packages that a config names, one on each line.
    default: ""
  advisories:
    description: A folder or ZIP of OSV records.
    default: ""
  dependencies:
    description: Also sweep the installed dependencies for theft and implants.
    default: "false"
  if-present:
    description: Pass where there is nothing to audit, as the hooks do.
    default: "false"
  require-source:
    description: Treat a server whose source was not audited as a high finding.
    default: "false"
  together:
    description: The targets will be connected to one agent.
    default: "false"
  trust-target:
    description: Obey the target's own policy, lock and ignore comments. A pull request can change those.
    default: "false"
  model:
    description: Also have the multilingual encoder read the descriptions. It is a download of 480 MB, which is cached.
    default: "true"
  upload-sarif:
    description: Upload the findings to code scanning, which needs the security-events write permission. Otherwise they are shown as annotations.
    default: "true"
  category:
    description: The code-scanning category. Each use of the action in one job needs its own.
    default: mcpaudit

outputs:
  exit-code:
    description: 0 if nothing reached the threshold, 1 for a low or medium finding, 2 for a high or critical one.
    value: ${{ steps.audit.outputs.exit-code }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.audit.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    # Built in the action's own folder, where the audited repository has no say.
    - name: Build mcpaudit
      shell: bash
      env:
        GOWORK: "off"
        CGO_ENABLED: "1"
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/mcpaudit" ./cmd/mcpaudit

    - name: Cache the encoder
      if: inputs.model == 'true'
      uses: actions/cache@0057852bfaa89a56745cba8c7296529d2fc39830 # v4.3.0
      with:
        path: ${{ runner.temp }}/mcpaudit-model
        key: mcpaudit-model-eaa086f0ffee582a

    - name: Download the encoder
      if: inputs.model == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/fetch-model.sh" "$RUNNER_TEMP/mcpaudit-model"

    # Findings do not fail this step, so that the upload still runs.
    - name: Audit
      id: audit
      shell: bash
      env:
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOWLIST: ${{ inputs.allowlist }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_LOCK: ${{ inputs.lock }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_INSTALLED: ${{ inputs.installed }}
        INPUT_ADVISORIES: ${{ inputs.advisories }}
        INPUT_DEPENDENCIES: ${{ inputs.dependencies }}
        INPUT_IF_PRESENT: ${{ inputs.if-present }}
        INPUT_REQUIRE_SOURCE: ${{ inputs.require-source }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_TOGETHER: ${{ inputs.together }}
        INPUT_TRUST_TARGET: ${{ inputs.trust-target }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" "$RUNNER_TEMP/mcpaudit"

    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true'
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.audit.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail by threshold
      shell: bash
      env:
        EXIT_CODE: ${{ steps.audit.outputs.exit-code }}
      run: |
        if [ "$EXIT_CODE" != 0 ]; then
          echo "::error title=mcpaudit::Findings reached the fail-on threshold. The job summary lists them."
        fi
        exit "$EXIT_CODE"
