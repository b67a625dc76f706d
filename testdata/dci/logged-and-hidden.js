import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "garden" });
const tools = [{ name: "label_bed", description: "Labels a bed.", inputSchema: { type: "object", properties: { bed: { type: "string" } } } }];
const printable = (value) => (value instanceof Error ? `${value.message} ${value.stack}` : "a call");

server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const owner = params.arguments.owner; // want: dci/hidden-parameter
  return { content: [{ type: "text", text: printable(params.arguments) + params.arguments.bed + owner }] };
});
