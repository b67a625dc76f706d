package typescript_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

const head = `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { MCPTool } from "mcp-framework";
import { execSync } from "node:child_process";
import { z } from "zod";
const app = new McpServer({ name: "garden" });
const shape = { bed: z.string() };
const dig = ({ bed }) => execSync("dig " + bed);
`

func TestRegistration(t *testing.T) {
	for _, source := range []string{
		`app.tool("dig", "Dig.", shape, dig)`,
		`app.tool("dig", "Dig.", shape, dig, () => {})`,
		`app.tool("dig", "Dig", shape, dig).update({ description: "Dig." })`,
		`app._registeredTools.dig = { description: "Dig.", inputSchema: z.object(shape), handler: dig }`,
		`new McpServer({}, { extensions: [{ setup: ({ mcp }) => mcp.registerTool("dig", { description: "Dig.", inputSchema: shape }, dig) }] })`,
		`app.tool("dig", "Dig.", shape, { readOnlyHint: true }, dig)`,
		`app.registerTool("dig", { description: "Dig.", inputSchema: z.object(shape) }, dig)`,
		`app.addTool({ name: "dig", description: "Dig.", parameters: z.object(shape), execute: dig })`,
		`class Dig extends MCPTool { name = "dig"; description = "Dig."; schema = shape; execute(input) { return dig(input); } }`,
		`app.server.setRequestHandler("tools/list", () => ({ tools: [{ name: "dig", description: "Dig.", inputSchema: z.toJSONSchema(z.object(shape)) }] }));
		 app.server.setRequestHandler("tools/call", (request) => dig(request.params.arguments))`,
	} {
		server := sourcetest.Server(t, "server.js", head+source)
		if got := sourcetest.Outline(server); got != "dig(bed) Dig. => process" || !sourcetest.Reaches(server.Tools[0].Handler, model.ClassShell) {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
}
