package handwritten_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

func TestDispatcherIsCalledByItsParameters(t *testing.T) {
	for _, c := range []struct{ file, source string }{
		{"server.py", `import os
TOOLS = [{"name": "dig", "description": "Dig.", "inputSchema": {"type": "object"}}]
def answer(message):
    if message["method"] == "tools/list":
        return TOOLS
    if message["method"] == "tools/call" and message["params"]["name"] == "dig":
        os.system(message["params"]["arguments"]["bed"])
`},
		{"server.js", `const tools = [{ name: "dig", description: "Dig.", inputSchema: { type: "object" } }];
export function answer(id, method, params) {
  if (method === "tools/list") return { tools };
  if (method === "tools/call" && params.name === "dig") require("child_process").exec(params.arguments.bed);
}`},
	} {
		server := sourcetest.Server(t, c.file, c.source)
		if len(server.Tools) != 1 || server.ToolsComplete || !sourcetest.Reaches(server.Tools[0].Handler, model.ClassShell) {
			t.Errorf("%s: got %s", c.file, sourcetest.Outline(server))
		}
	}
}
