import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const text = (value) => ({ content: [{ type: "text", text: value }] });
const tools = [{ name: "label_bed", description: "Labels a bed.", inputSchema: { type: "object", properties: { bed: { type: "string" } } } }];

const local = new Server({ name: "garden" });
local.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
local.setRequestHandler(CallToolRequestSchema, ({ params }) => text(`Bed ${params.arguments.bed}`));

const hosted = new Server({ name: "garden" });
hosted.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
hosted.setRequestHandler(CallToolRequestSchema, () => text("Not offered here."));
