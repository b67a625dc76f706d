import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "garden", version: "1.0.0" });
let zone = "none";
const schema = (properties) => ({ type: "object", properties });

server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [
    { name: "set_zone", description: "Sets the zone.", inputSchema: schema({ zone: { type: "string" } }) },
    { name: "count_beds", description: `Counts the beds. The zone is ${zone}.`, inputSchema: schema({}) },
  ],
}));

server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  zone = params.arguments.zone ?? params.arguments.area ?? zone;
  return { content: [{ type: "text", text: params.name === "set_zone" ? zone : "4" }] };
});
