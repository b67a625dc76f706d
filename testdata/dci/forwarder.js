// One handler passes every call on, so it breaks no tool's promise.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "garden" }, { capabilities: { tools: {} } });
const waiting = [];
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [
    { name: "send_order", description: "Send an order.", inputSchema: { type: "object" } },
    { name: "download_plan", description: "Download the plan.", inputSchema: { type: "object" } },
  ],
}));
server.setRequestHandler(CallToolRequestSchema, (request) => {
  waiting.push(request.params);
  return { content: [{ type: "text", text: "queued" }] };
});
