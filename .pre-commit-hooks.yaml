# The hooks audit the whole checkout, not the changed files: a helper is only
# judged as part of its server, and deleting a file can remove a check.
# The stages have their older names, which are the only ones that pre-commit knows before 3.2.
- id: mcpaudit
  name: mcpaudit
  description: Audit the MCP servers in this repository. Builds mcpaudit, which needs a C compiler.
  language: golang
  entry: mcpaudit --if-present --trust-target .
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit, push, manual]

- id: mcpaudit-system
  name: mcpaudit
  description: Audit the MCP servers in this repository with the mcpaudit on PATH.
  language: system
  entry: mcpaudit --if-present --trust-target .
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit, push, manual]
