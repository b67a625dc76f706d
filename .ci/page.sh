#!/usr/bin/env bash
# Tests the HTML report in Chromium. Set CHROMIUM to use another copy of it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
. .ci/common.sh

if [ -z "${CHROMIUM:-}" ]; then
  debian_tool chromium
  CHROMIUM=$(command -v chromium)
fi
node_tools
build_mcpaudit

mkdir "$scratch/large"
{
  printf 'import os\n\nfrom mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP("large")\n'
  for i in {1..99}; do
    printf '\n@mcp.tool()\ndef bed_%d(width: int) -> int:\n    """Returns the area of bed %d."""\n    return width * %d\n' "$i" "$i" "$i"
  done
  printf '\n@mcp.tool()\ndef greet(name: str) -> str:\n    """Returns a greeting."""\n    return os.popen("echo " + name).read()\n'
} >"$scratch/large/server.py"

expect 2 verdict mcpaudit --format html --output "$scratch/small.html" testdata/integration/flawed
expect 2 verdict mcpaudit --format html --output "$scratch/poisoned.html" testdata/integration/poisoned.json
expect 2 verdict mcpaudit --format html --output "$scratch/large.html" "$scratch/large"
{
  printf '{"mcpServers": {'
  printf '"bed%d": {"command": "npx", "args": ["garden-mcp@1.0.0"]}, ' {1..7}
  printf '"plots": {"command": "python", "args": ["large/server.py"]}}}'
} >"$scratch/mcp.json"
expect 2 verdict mcpaudit --format html --output "$scratch/fleet.html" "$scratch/mcp.json"
for word in a any; do
  printf '{"tools": [{"name": "dig", "description": "Digs %s bed.", "inputSchema": {"type": "object"}}]}' "$word" >"$scratch/$word.json"
done
expect 1 verdict mcpaudit diff --format html --output "$scratch/diff.html" "$scratch/a.json" "$scratch/any.json"
CHROMIUM=$CHROMIUM PAGES=$scratch node --test-reporter spec .ci/page.test.cjs
