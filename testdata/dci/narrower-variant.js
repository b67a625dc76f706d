import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = { type: "string" };
const full = () => ({
  name: "name_bed", description: "Makes up a name for a bed.", inputSchema: { type: "object", properties: { crop: text, style: text } },
  run: (args) => `${args.style} ${args.crop}`,
});
const plain = () => ({
  name: "name_bed", description: "Makes up a plain name for a bed.", inputSchema: { type: "object", properties: { crop: text } },
  run: (args) => args.crop,
});
const tools = [process.env.PLAIN ? plain() : full()];

const server = new Server({ name: "garden", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: tools.find((tool) => tool.name === params.name).run(params.arguments) }],
}));
