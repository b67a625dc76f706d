// Near miss: every tool checks, though only where authentication is configured.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

function demand(extra, scope) {
  if (process.env.AUTH) {
    if (!extra.authInfo.scopes.includes(scope)) throw new Error("insufficient scope");
  }
}
const server = new McpServer({ name: "garden" });
server.tool("add_bed", async (extra) => demand(extra, "write"));
server.tool("delete_bed", async (extra) => (extra.authInfo.scopes.includes("write") ? { content: [] } : { isError: true }));
