// Near miss: the test of scopes only chooses a note to add to the answer.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

function note({ authInfo }) {
  if (authInfo.scopes.includes("preview")) return "(preview)";
  return "";
}
const server = new McpServer({ name: "garden" });
server.tool("add_bed", (extra) => `added ${note(extra)}`);
server.tool("delete_bed", () => "deleted");
