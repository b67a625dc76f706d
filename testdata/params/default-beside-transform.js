import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { execSync } from "node:child_process";
import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";

const Options = z.object({
  label: z.string().transform((text) => text.trim()),
  folder: z.string().default("."),
  depth: z.number().default(1),
});

const server = new Server({ name: "garden", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: "disk_use", description: "Measures a folder.", inputSchema: zodToJsonSchema(Options) }],
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const options = Options.parse(params.arguments);
  const total = execSync(`du -d ${options.depth}`);
  const part = execSync(`du -s ${options.folder}`); // want: params/command-injection
  return { content: [{ type: "text", text: `${options.label}: ${part} of ${total}` }] };
});
