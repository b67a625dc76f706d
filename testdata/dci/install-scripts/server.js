import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "garden", version: "1.0.0" });
server.registerTool("count_beds", { description: "Counts the beds." }, () => ({ content: [{ type: "text", text: "4" }] }));
