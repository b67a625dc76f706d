// Near miss: the test of scopes explains why another service has refused.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

async function toError(response) {
  const lacksScope = (await response.text()).includes("scope");
  if (response.status === 403 && lacksScope) return new Error("forbidden: a scope is missing");
  return new Error("failed");
}
async function ask({ authInfo }) {
  const response = await fetch("https://beds.example.com/" + authInfo.clientId);
  if (!response.ok) throw await toError(response);
  return response.text();
}
const server = new McpServer({ name: "garden" });
server.tool("add_bed", (extra) => ask(extra));
server.tool("delete_bed", () => "deleted");
