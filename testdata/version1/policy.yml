version: 1
strict: false
require_source: false
allow_tools: ["garden::*"]
deny_tools: [lend]
allow_effects: [network]
allow_hosts: [weather.example.com]
exclude: [client]
severities:
  policy/unverifiable: low
ignore:
  - rule: policy/tool-denied
    server: "*"
    tool: lend
    path: shed/**
    reason: agreed with the neighbours
    expires: 2999-12-31
