version: "2"

run:
  build-tags:
    - integration
    - realsdk
    - training

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test:
        name: false
      benchmark:
        name: false
  exclusions:
    presets:
      # Closing what was only read, and printing to a stream that has failed.
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/mcpaudit/mcpaudit

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
