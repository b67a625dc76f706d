import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Shape } from "./shape.js";
import * as shapes from "./shapes.js";

const registry = new Map<string, Shape>();
for (const Kind of Object.values(shapes)) {
  const shape = new Kind();
  registry.set(shape.name, shape);
}

const server = new Server({ name: "areas", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...registry.values()].map((shape) => shape.definition) }));
server.setRequestHandler(CallToolRequestSchema, (request) => {
  const area = registry.get(request.params.name)!.area(request.params.arguments);
  return { content: [{ type: "text", text: String(area) }] };
});
await server.connect(new StdioServerTransport());
