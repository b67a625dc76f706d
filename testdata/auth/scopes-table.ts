// A dispatcher whose table of scopes lacks one tool.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const NEEDS: Record<string, string> = { list_beds: "read", add_bed: "write" };
const inputSchema = { type: "object", properties: {} };
const server = new Server({ name: "garden" });
server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [
    { name: "list_beds", inputSchema },
    { name: "add_bed", inputSchema },
    { name: "delete_bed", inputSchema }, // want: auth/missing-authorization
  ],
}));
server.setRequestHandler(CallToolRequestSchema, async (request, extra) => {
  const needed = NEEDS[request.params.name];
  if (needed && !extra.authInfo?.scopes.includes(needed)) throw new Error("not allowed");
  return { content: [] };
});
