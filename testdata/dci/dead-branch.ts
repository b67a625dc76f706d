import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "garden", version: "1.0.0" });
const open = true;

server.tool("get_bed", "Get a bed.", { name: z.string(), shape: z.string() }, async ({ name, shape }) => {
  if (!open) {
    console.error(name, shape);
  }
  return { content: [{ type: "text", text: name }] };
});
